"""Many communities, each with rules of its own, in one process."""

import gc
import pickle
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest

from hudserver.bounded import BoundedCache
from hudserver.commands import registry
from hudserver.features.creation.rules.mechanic import plan_of
from hudserver.features.notecards.rules.layout import layout_of
from hudserver.rules import loading
from hudserver.rules.loading import InvalidRuleset, build, shipped_data, shipped_ids
from hudserver.rules.ruleset_file import resolved
from hudserver.rules.sharing import shared
from hudserver.services import rulebooks
from hudserver.services.house_rules import revisions
from hudserver.services.rulebooks import with_rulings
from hudserver.services.settings import Settings
from hudserver.store import store
from tests.table import Table

BOOKS = ("insilico", "fsrpg", "cyno")


def calls_to(monkeypatch, module, name):
    calls, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given, **named: calls.append(1) or real(*given, **named))
    return calls


def with_keepsake(book, label):
    return with_rulings(resolved(book, {"items": {"keepsake": {"label": label}}}), Settings())


def wearers(server, count):
    """One for each of that many communities."""
    found = []
    for number in range(count):
        table = Table(server, BOOKS[number % 3], f"sim{number}")
        rule = f"extends = '{BOOKS[number % 3]}'\n[items.keepsake]\nlabel = 'Keepsake {number}'"
        table.run(lambda game, rule=rule: revisions.apply(game, rule))
        found.append(table.player("Ann"))
    return found


@pytest.fixture
def room_for(monkeypatch):
    def empty_cache(size):
        monkeypatch.setattr(rulebooks, "_in_play", BoundedCache(size, rulebooks._size_of))

    return empty_cache


@pytest.mark.slow
def test_two_hundred_communities_play_without_their_rules_being_read_again(server, monkeypatch, room_for):
    room_for(rulebooks.KEPT_BYTES)
    players = wearers(server, 200)
    for each in players:
        each.ok("menu")
    reads = calls_to(monkeypatch, loading, "_read")
    for each in players:
        each.sync()
        each.ok("menu")
    assert not reads


@pytest.mark.slow
def test_past_the_limit_most_rules_stay_and_the_rest_are_not_checked_again(server, monkeypatch, room_for):
    players = wearers(server, 24)
    room_for(sum(rulebooks._size_of(each.sheet.rules) for each in players[:21]))
    for each in players:
        each.sync()
    misses = calls_to(monkeypatch, rulebooks, "with_rulings")
    checks = calls_to(monkeypatch, loading, "inconsistencies")
    for number, each in list(enumerate(players)) * 10:
        assert each.sheet.rules.spec.items["keepsake"].label == f"Keepsake {number}"
    assert 0 < len(misses) < 240 * 0.6
    assert not checks
    assert len(rulebooks._in_play) < 24


def test_a_crowd_that_arrives_after_a_restart_has_its_rules_built_once(server, monkeypatch, room_for):
    (player,) = wearers(server, 1)
    room_for(rulebooks.KEPT_BYTES)
    missed, file_of, builds = (
        threading.Barrier(8),
        rulebooks.file_of,
        calls_to(monkeypatch, rulebooks, "with_rulings"),
    )
    arrived = set()

    def once_all_have_missed(*given):
        if threading.get_ident() not in arrived:
            arrived.add(threading.get_ident())
            missed.wait(60)
        return file_of(*given)

    monkeypatch.setattr(rulebooks, "file_of", once_all_have_missed)
    with ThreadPoolExecutor(8) as threads:
        found = set(threads.map(player.table.run, [lambda game: game.rules] * 8))
    assert len(found) == len(builds) == 1


def test_rules_that_are_dropped_take_what_was_worked_out_from_them_along():
    rules = with_keepsake("insilico", "Soon gone")
    for work_out in (plan_of, layout_of, registry._own):
        assert work_out(rules) is work_out(rules)
    gone = [weakref.ref(rules), weakref.ref(rules.data["items"]["keepsake"])]
    del rules
    gc.collect()
    assert [each() for each in gone] == [None, None]


def test_rulesets_that_differ_a_little_share_the_rest():
    one, other = with_keepsake("insilico", "Locket"), with_keepsake("insilico", "Ring")
    assert one.spec.values is other.spec.values
    assert one.spec.items["knife"] is other.spec.items["knife"]
    assert one.data["mechanics"] is other.data["mechanics"]
    assert [each.spec.items["keepsake"].label for each in (one, other)] == ["Locket", "Ring"]


@pytest.mark.parametrize("book", shipped_ids())
def test_sharing_and_rebuilding_give_the_rules_that_building_does(book):
    plain = build(shipped_data(book))
    for rules in (build(shared(shipped_data(book))), loading.rebuild(shared(shipped_data(book)))):
        assert (rules.spec, rules.mechanics, rules.values) == (plain.spec, plain.mechanics, plain.values)


def mistakes_in(data):
    try:
        build(data)
    except InvalidRuleset as invalid:
        return invalid.mistakes
    return []


@pytest.mark.parametrize("book", BOOKS)
@pytest.mark.slow
def test_a_shared_table_is_still_refused_where_something_that_it_names_is_missing(book):
    sound = build(shared(shipped_data(book)))
    tables = [each for each in ("values", "pools", "groups", "tests", "damage_types") if each in sound.data]
    found = []
    for path in (f"{table}.{key}" for table in tables for key in list(sound.data[table])[:3]):
        data = resolved(book, {"remove": [path]})
        found += mistakes_in(shared(data))
        assert mistakes_in(shared(data)) == mistakes_in(data), path
    assert found


def test_tables_are_shared_only_where_types_and_order_agree_too():
    tables = [{"a": 1, "b": 2}, {"a": True, "b": 2}, {"a": 1.0, "b": 2}, {"b": 2, "a": 1}]
    assert [repr(each) for each in [*map(shared, tables)]] == [repr(each) for each in tables]


def test_changing_the_source_or_a_copy_leaves_a_shared_table_alone():
    source = {"rows": [{"a": 1}], "inner": {"b": [2]}}
    table = shared(source)
    for copy in (source, deepcopy(table), pickle.loads(pickle.dumps(table))):
        assert type(copy["inner"]) is dict
        copy["rows"][0]["a"] = 0
        copy["inner"]["b"].append(3)
    assert table == {"rows": [{"a": 1}], "inner": {"b": [2]}}


def test_a_table_that_communities_share_cannot_be_changed():
    knife = with_keepsake("insilico", "Locket").data["items"]["knife"]
    with pytest.raises(TypeError, match="Change a copy"):
        knife["price"] = 1
    with pytest.raises(TypeError, match="Change a copy"):
        knife |= {"price": 1}
    assert knife == shipped_data("insilico")["items"]["knife"]


def test_rules_count_against_the_limit_by_what_they_do_not_share_with_a_shipped_book():
    items = {f"thing{number}": {"label": f"Thing {number}"} for number in range(900)}
    large = with_rulings(resolved("insilico", {"items": items}), Settings())
    assert rulebooks._size_of(large) > 5 * rulebooks._size_of(with_keepsake("insilico", "Locket"))


def test_a_full_cache_stays_nearly_full_and_within_its_limit():
    cache = BoundedCache(1000, len)
    for number in range(2000):
        cache.put(number, "ten bytes.")
        assert min(number, 90) <= len(cache) <= 100
        assert cache.get(number)


def test_replacing_an_entry_again_and_again_pushes_out_no_other():
    cache = BoundedCache(1000, len)
    for number in [*range(50), *[0] * 2000]:
        cache.put(number, "ten bytes.")
    assert len(cache) == 50


def test_a_large_document_is_not_kept_and_nor_is_its_older_copy(server, redis_client):
    server.store.remember("key", b"old")
    server.store.remember("key", b"x" * (store.LARGEST_COPY_BYTES + 1))
    redis_client.set("key", b"new")
    assert server.store.read("key") == b"new"
