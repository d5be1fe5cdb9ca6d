import gzip
import io
from dataclasses import replace

import msgspec
import pytest

from hudserver.errors import Refusal, StoreAway
from hudserver.services.access import api_tokens, operator
from hudserver.services.actor import OPERATOR
from hudserver.services.hosting import communities
from hudserver.services.records.restoring import HoldsData
from hudserver.store import archive
from hudserver.store.records import Document, Events, Section, Value
from hudserver.store.store import Store
from tests.backups.stores import backed_up, bring_in, held, restore
from tests.table import Table
from tests.visitor import Visitor


def repacked(content, change=lambda records: records, **header_changes):
    header, records = archive.unpacked(io.BytesIO(content))
    return b"".join(archive.packed(msgspec.structs.replace(header, **header_changes), change(list(records))))


def with_record(record):
    return lambda content: repacked(content, lambda records: [records[0], record, *records[1:]])


def with_lines(change):
    return lambda content: gzip.compress(b"".join(change(gzip.decompress(content).splitlines(True))))


BAD_FILES = {
    "empty": (lambda _: b"", "not a hudserver backup"),
    "text": (lambda _: b"name,prestige\n", "not a hudserver backup"),
    "other gzip": (lambda _: gzip.compress(b'{"file": "x", "format": 1}\n'), "not a hudserver backup"),
    "unpacked": (gzip.decompress, "not unpacked"),
    "halved": (lambda content: content[: len(content) // 2], "cut short"),
    "last byte lost": (lambda content: content[:-1], "cut short"),
    "last line lost": (with_lines(lambda lines: lines[:-1]), "cut short"),
    "line lost": (with_lines(lambda lines: lines[:3] + lines[4:]), "checksum"),
    "edited": (with_lines(lambda lines: [each.replace(b"Mojo", b"Mojy") for each in lines]), "checksum"),
    "bit flipped": (lambda each: each[:-99] + bytes([each[-99] ^ 1]) + each[-98:], "damaged"),
    "doubled": (lambda content: content * 2, "damaged"),
    "newer file": (lambda content: repacked(content, format=2), "newer hudserver"),
    "newer document": (with_record(Document(9, msgspec.Raw(b"{}"), name="doc:scene:x")), "newer hudserver"),
    "newer event": (with_record(Events({"A": b"\x09"}, name="ledger")), "newer hudserver"),
    "wrong id": (with_record(Section("a}*")), "id is wrong"),
    "wrong key": (with_record(Value(b"", name="watch")), "out of place"),
    "an export": (lambda content: repacked(content, whole=False), "community import"),
}


@pytest.mark.parametrize(("spoil", "cause"), BAD_FILES.values(), ids=BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause_before_anything_is_touched(table, redis_client, spoil, cause):
    ann = table.player("Ann", "Mojo")
    content = spoil(backed_up(table.server))
    ann.ok("damage 1")
    before = held(redis_client)
    with pytest.raises(Refusal, match=cause):
        restore(table.server, content, replace=True)
    assert held(redis_client) == before
    ann.ok("roll")


def test_only_an_unused_first_community_is_replaced_without_asking(table, elsewhere):
    table.player("Ann")
    token = operator.reset_token(table.server)
    content = backed_up(table.server)
    communities.create(elsewhere, "main", "insilico")
    operator.first_token(elsewhere)
    restore(elsewhere, content)
    assert operator.is_operator(elsewhere, token)
    with pytest.raises(HoldsData, match="in main"):
        restore(elsewhere, content)


def test_replacing_removes_other_communities_and_leaves_other_programs_keys(table, redis_client):
    redis_client.set("shop:stock", "7")
    before, content = held(redis_client), backed_up(table.server)
    Table(table.server, "cyno", "later")
    with pytest.raises(HoldsData, match="in later"):
        restore(table.server, content)
    restore(table.server, content, replace=True)
    assert held(redis_client) == before


def test_work_answered_just_as_a_restore_begins_is_kept(table, monkeypatch):
    content, claim, late = backed_up(table.server), table.server.store.claim_community_id, []
    monkeypatch.setattr(
        table.server.store, "claim_community_id", lambda each: (late.append(table.player("Ann")), claim(each))
    )
    with pytest.raises(HoldsData):
        restore(table.server, content)
    late[0].ok("sheet")


def test_a_running_server_makes_huds_wait_and_then_drops_its_copies(table, redis_client):
    ann, gm = table.player("Ann"), table.gm()
    first = gm.request("award Ann 5 Before")
    answered, content = table.post(*first).data, backed_up(table.server)
    gm.ok("award Ann 70 After")
    waiting, statuses = gm.request("award Ann 1 During"), set()

    def knock(_):
        statuses.update(table.post(*each).status_code for each in (waiting, first, ann.request("sheet")))

    restore(replace(table.server, store=Store(redis_client)), content, knock, replace=True)
    assert statuses == {429}
    assert table.post(*first).data == answered
    assert table.post(*waiting).status_code == 200
    assert ann.value("prestige") == 6


def test_a_restore_that_is_cut_short_says_so_and_can_be_run_again(table, elsewhere, redis_client):
    table.player("Ann")
    Table(table.server, "cyno", "other").player("Bob")
    content = backed_up(table.server)

    def interrupt(record):
        if record == Section("~site"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        restore(elsewhere, content, interrupt)
    for use in (lambda: elsewhere.run("main", OPERATOR, communities.show), lambda: backed_up(elsewhere)):
        with pytest.raises(StoreAway, match="cut short"):
            use()
    restore(elsewhere, content)
    assert held(elsewhere.store.client) == held(redis_client)


def test_the_later_of_two_restores_wins_whole(table, elsewhere, redis_client):
    ann = table.player("Ann")
    older = backed_up(table.server)
    ann.ok("damage 2")
    newer = backed_up(table.server)
    with pytest.raises(Refusal, match="taken over"):
        restore(elsewhere, older, lambda record: record == Section("main") and restore(elsewhere, newer))
    assert held(elsewhere.store.client) == held(redis_client)


def test_an_admin_exports_one_community_and_nobody_less_can(table, elsewhere, redis_client):
    Table(table.server, "cyno", "other")
    ann, gm, admin = table.player("Ann"), table.gm(), table.gm("Ada", role="admin")
    for path in ("/c/main/export", "/c/main/export.backup"):
        statuses = [Visitor(table, each).get(path).status_code for each in (ann, gm, admin)]
        assert statuses == [403, 403, 200]

    def download(access, community="main"):
        secret = table.run(lambda game: api_tokens.create(game, access + community, access)).secret
        headers = {"Authorization": f"Bearer {secret}"}
        return table.client.get(f"/api/v1/communities/{community}/export", headers=headers)

    assert download("read-only").status_code == download("full", "other").status_code == 403
    response = download("full")
    assert response.is_streamed
    assert response.headers["Content-Disposition"] == "attachment; filename=main-2027-01-15.backup"
    bring_in(elsewhere, response.data, "main", "main")
    assert held(elsewhere.store.client, "hud:{*") == held(redis_client, "hud:{main}*")


def test_a_community_imported_under_another_id_plays_apart_with_its_own_secret(table, redis_client):
    ann, gm = table.player("Ann", prestige=9), table.gm()
    table.run(lambda game: api_tokens.create(game, "bot", "full"))
    content, before = backed_up(table.server), held(redis_client, "hud:{main}*")
    with pytest.raises(HoldsData):
        bring_in(table.server, content, "main", "main")
    with pytest.raises(Refusal, match="id is 1-40"):
        bring_in(table.server, content, "main", "~site")
    bring_in(table.server, content, "main", "copy")
    table.community = "copy"
    assert table.post(*ann.request("roll")).status_code == 401
    copy = table.run(communities.show)
    table.secret = copy.hud_secret
    gm.ok("award Ann 1 Moved")
    assert (copy.id, ann.value("prestige"), table.run(api_tokens.every)) == ("copy", 10, [])
    assert held(redis_client, "hud:{main}*") == before


def test_what_a_newer_version_stored_is_refused_clearly_at_the_hud_and_the_api(table, redis_client):
    ann = table.player("Ann")
    character, receipt = ann.sheet.id, ann.ok("roll").receipt
    redis_client.hset("hud:{main}:rolls", receipt, b"\x02")
    told = [ann.do(f"verify {receipt}").refused]
    redis_client.set(f"hud:{{main}}:doc:character:{character}", b"f" * 16 + b"002{}")
    told += [ann.do(command).refused for command in ("roll hacking", "sheet", "damage 1")]
    headers = {"Authorization": f"Bearer {table.server.admin_token}"}
    for path in (f"characters/{character}", "characters", f"events/{receipt}"):
        told.append(table.client.get(f"/api/v1/communities/main/{path}", headers=headers).text)
    assert [each for each in told if "saved by a newer hudserver" not in each] == []
