"""Conditions, limits and results, kind by kind."""

import io
from types import SimpleNamespace

import pytest

from hudserver.features.objects.service import documents
from hudserver.features.objects.service.kinds import every_kind
from hudserver.features.objects.service.limits import RECORDS
from hudserver.rules.inventory import count_of
from hudserver.services.actor import OPERATOR
from hudserver.services.house_rules import revisions
from hudserver.services.records import backups, erasure, restoring
from hudserver.shipped import RULESETS_DIR
from tests.shared.objects import Prop, api
from tests.table import Table


@pytest.fixture
def ann(table):
    return table.player("Ann", "Mojo", credits=500, hacking=60)


@pytest.mark.parametrize("game", sorted(each.parent.name for each in RULESETS_DIR.glob("*/ruleset.toml")))
def test_every_ready_made_kind_answers_in_every_game(server, game):
    table = Table(server, game)
    ann = table.player("Ann")
    kinds = [each.key for each in every_kind().values() if each.defaults]
    assert len(kinds) == 9
    for kind in kinds:
        prop = Prop(table, kind)
        text = prop.post(*prop.request(ann, "walk" if kind == "hazard" else "touch")).text
        assert (" yet." if kind in ("vendor", "teleporter") else " #") in text, (kind, text)


def test_a_plain_door_opens_for_a_visitor_within_its_range(table):
    door, visitor = Prop(table, "door", range="3 m"), table.avatar("Vi")
    assert "within 3 m" in door.use(visitor, metres=4).refused
    assert door.use(visitor, metres=3).opened
    no_hud = SimpleNamespace(key="33333333-3333-4333-8333-333333333333")
    assert door.use(no_hud).said.startswith("A visitor uses")
    assert "no character" in Prop(table, "door", test="tech").use(visitor).refused


def test_a_door_that_needs_an_item_rolls_nothing_without_it(table, ann):
    door = Prop(table, "door", needs="Medkit", test="hacking")
    assert "takes Medkit" in door.use(ann).said
    table.gm().ok("grant Ann 1 medkit found")
    table.wait(10)
    assert door.use(ann, "d100:12").opened
    assert count_of(ann.sheet, "medkit") == 1


def test_a_door_can_ask_for_a_faction_and_a_rank(table, ann):
    rules = """extends = 'insilico'
        [values.watch_standing]
        group = '%s'
        [mechanics.factions.list.watch]
        code = 'zz'
        reputation = 'watch_standing'
        ranks = [{label = 'Cadet'}, {label = 'Captain'}, {label = 'Chief'}]"""
    group = ann.sheet.rules.spec.values["credits"].group
    table.run(lambda game: revisions.apply(game, rules % group))
    door = Prop(table, "door", faction="the WATCH", rank="captain", fail_cooldown=None)

    def tried_as(**profile):
        def join(game):
            game.sheet_of(ann.key).character.profile.update(profile)
            game.record("profile", "joins")

        table.run(join)
        return door.use(ann)

    assert "membership of Watch" in tried_as().said
    assert "rank of Captain" in tried_as(faction="watch", rank="Cadet").said
    assert tried_as(rank="Captain").opened
    assert tried_as(rank="Chief").opened


def test_a_terminals_words_reach_only_the_player_and_stay_text(table, ann):
    terminal = Prop(table, "terminal", test="hacking", says="Code 4471 at https://x.example #ABCDEFGH")
    assert "Access denied" in terminal.use(ann, "d100:98").told
    table.wait(300)
    answer = terminal.use(ann, "d100:12")
    assert "4471" in answer.told
    assert "://" not in answer.told
    assert "#" not in answer.told
    assert "4471" not in answer.said + table.events(kind="object")[0].text


def test_a_vendor_takes_nothing_until_the_players_hud_agrees_and_a_sale_can_be_undone(table, ann):
    vendor = Prop(table, "vendor", sells="2 medkits for $120; knife", stock=1)
    assert vendor.use(ann).all("nudge") == [[ann.key]]
    ann.sync()
    question = ann.pick(ann.menu.labels[0])
    assert "120 Credits" in question.prompt
    assert ann.value("credits") == 500
    receipt = ann.pick("Yes").receipt
    assert (ann.value("credits"), count_of(ann.sheet, "medkit")) == (380, 2)
    assert "No object is waiting" in ann.do("object use 1").refused
    assert "nothing left" in vendor.use(ann).refused
    table.gm().ok(f"undo {receipt}")
    assert (ann.value("credits"), count_of(ann.sheet, "medkit")) == (500, 0)
    assert not vendor.use(ann).refused


def test_a_price_that_changes_after_it_was_shown_is_not_paid(table, ann):
    door = Prop(table, "door", price="5")
    door.use(ann)
    ann.sync()
    api(table, "PATCH", f"/{door.id}", price="400")
    assert "has changed" in ann.pick("Yes").refused
    assert ann.value("credits") == 500


def test_a_toll_door_opens_once_for_one_payment(table, ann):
    door = Prop(table, "door", price="300 credits")
    assert not door.use(ann).opened
    assert not door.use(ann, cmd="check").opened
    ann.sync()
    ann.pick("Yes")
    assert [door.use(ann, cmd="check").opened for _ in "12"] == [True, False]
    assert "costs 300 Credits" in door.use(ann).refused


def test_a_crate_draws_by_weight_and_fills_up_again(table, ann):
    table_of_goods = "3: 1,000 credits and 2 salvage\n1: Medkit\n2: nothing"
    crate = Prop(table, "gathering spot", gives=table_of_goods, cooldown="none", stock=3, restock="1 hour")
    crate.use(ann, "d6:3")
    crate.use(ann, "d6:4")
    assert "gets nothing" in crate.use(ann, "d6:5").told
    assert (ann.value("credits"), ann.value("salvage"), count_of(ann.sheet, "medkit")) == (1500, 2, 1)
    assert "fills up in 1 hour" in crate.use(ann).refused
    table.wait(3600)
    assert crate.use(ann, "d6:6").receipt


def test_goods_that_would_not_fit_are_refused_before_the_roll(table):
    rich = table.player("Rich", credits=1_000_000_000)
    assert "cannot go above" in Prop(table, "crate", test="tech", gives="5 credits; knife").use(rich).refused


def test_a_change_of_time_zone_does_not_reset_a_jobs_weekly_cap(table, ann):
    table.set(time_zone="UTC")
    job = Prop(table, "job", gives="25 credits", weekly=1)
    job.use(ann)
    table.set(time_zone="America/Los_Angeles")
    table.wait(53 * 3600)
    assert "new week starts in 7 hours" in job.use(ann).refused
    table.wait(7 * 3600)
    assert job.use(ann).receipt


def test_a_job_has_a_cooldown_and_a_weekly_cap_that_an_undo_gives_back(table, ann):
    job = Prop(table, "Job Station", gives="25 credits", weekly=2)
    job.use(ann)
    assert "again in 1 hour" in job.use(ann).refused
    table.wait(3600)
    receipt = job.use(ann).receipt
    table.wait(3600)
    assert "2 times this week" in job.use(ann).refused
    table.gm().ok(f"undo {receipt}")
    job.use(ann)
    table.wait(3 * 86_400)
    job.use(ann)
    assert ann.value("credits") == 575


def test_a_gm_is_not_paid_by_an_object_that_they_set(table, ann):
    gail, job = table.gm("Gail", "Gale"), Prop(table, "job", "Dock")
    gail.ok("object set Dock gives 900 credits")
    assert "own characters" in job.use(gail).refused
    assert job.use(ann).receipt


def test_a_hazard_harms_once_in_its_cooldown_unless_its_test_is_passed(table, ann):
    table.run(lambda game: revisions.apply(game, "extends = 'insilico'\n[effects.burnt]\nlasts = '1h'"))
    hazard, whole = Prop(table, "hazard", fail_effect="Burnt"), ann.value("health")
    hurt = hazard.use(ann, "d6:4", "walk")
    assert ("Burnt" in hurt.said, ann.value("health")) == (True, whole - 4)
    for walker in (ann, table.avatar("Vi")):
        quiet = hazard.use(walker, cmd="walk")
        assert not quiet.text + quiet.refused
    table.gm().ok(f"undo {hurt.receipt}")
    api(table, "PATCH", f"/{hazard.id}", test="hacking")
    table.wait(60)
    hazard.use(ann, "d100:12", "walk")
    assert (ann.value("health"), ann.sheet.character.conditions) == (whole, {})


def test_a_medical_bed_heals_and_is_a_facility_for_a_while(table):
    ann, doc = table.player("Ann", health=10, wounds=3), table.player("Doc", knowledge=60)
    assert "facility" in doc.do("operate Ann").refused
    assert "Ann regains" in Prop(table, "medical bed", heals="5 Mental").use(ann).said
    assert not doc.do("operate Ann").refused
    table.wait(3600)
    assert "facility" in doc.do("operate Ann").refused


def test_a_board_lists_the_open_missions_however_long(table, ann):
    gail, board = table.gm(), Prop(table, "mission board")
    for number in range(9):
        gail.ok(f'mission new "Run {number}" 5 credits brief {"far " * 70}')
    answer = board.use(ann)
    assert "Run 0" in answer.told
    assert "Run 8" in board.use(ann, cmd=answer.last("more")[0]).told


@pytest.mark.parametrize(
    "typed", ["Old Town/1/2/30", "Old Town (1, 2.2, 30)", "secondlife://Old%20Town/1/2/30"]
)
def test_a_teleporter_gives_a_link(table, ann, typed):
    told = Prop(table, "teleporter", destination=typed).use(ann).told
    assert told.endswith("secondlife:///app/teleport/Old%20Town/1/2/30")


def test_an_object_that_the_rules_have_broken_says_so_and_can_be_mended(table, ann):
    table.run(lambda game: revisions.apply(game, "extends = 'insilico'\n[effects.burnt]\nlasts = '1h'"))
    door = Prop(table, "door", effect="burnt")
    table.run(lambda game: revisions.apply(game, "extends = 'insilico'"))
    assert "out of order" in door.use(ann).refused
    api(table, "PATCH", f"/{door.id}", effect=None)
    assert door.use(ann).opened


def test_erasing_an_avatar_removes_its_waits_and_its_name_as_author(table):
    gail, job = table.gm("Gail", "Gale"), Prop(table, "job", "Dock")
    job.use(gail)
    gail.ok("object set Dock weekly 3")
    assert table.run(lambda game: game.tx.get(RECORDS, gail.key))
    erasure.erase(table.server, "main", OPERATOR, gail.key)
    assert table.run(lambda game: (game.tx.get(RECORDS, gail.key), documents.get(game, job.id).authors)) == (
        None,
        {},
    )


def test_objects_and_waits_are_exported_audited_and_restored_but_keys_stay_with_their_community(table, ann):
    job, server = Prop(table, "job"), table.server
    job.use(ann)
    headers = {"Authorization": f"Bearer {server.admin_token}"}
    community = "/api/v1/communities/main"
    assert table.client.get(f"{community}/audit", headers=headers).json["mismatches"] == []
    assert "ready_at" in table.client.get(f"{community}/avatars/{ann.key}/export", headers=headers).text
    saved = b"".join(backups.one_community(server, "main", OPERATOR))
    api(table, "DELETE", f"/{job.id}")
    for target in ("main", "copy"):
        backup = restoring.checked(io.BytesIO(saved), lambda _: None)
        restoring.one_community(server, backup, "main", target, lambda _: None, replace=True, first="main")
    assert "again in 1 hour" in job.use(ann).refused
    body, signed = job.request(ann)
    assert table.client.post("/object/v1/copy", data=body, headers=signed).status_code == 401


def test_a_door_works_without_a_target_in_a_game_whose_tests_have_none(server):
    table = Table(server, "fudge")
    door = Prop(table, "door", test="prowess", modifier=-1)
    for name, prowess, opens in (("Ann", 2, True), ("Bob", 1, False)):
        answer = door.use(table.player(name, prowess=prowess), "d3:2 d3:2 d3:2 d3:2")
        assert ("against 1" in answer.said, answer.opened) == (True, opens)


def test_a_gm_gets_no_effect_from_an_object_that_they_set(table, ann):
    table.run(lambda game: revisions.apply(game, "extends = 'insilico'\n[effects.blessed]\nlasts = '1h'"))
    gail, shrine = table.gm("Gail", "Gale"), Prop(table, "terminal", "Shrine")
    gail.ok("object set Shrine effect blessed")
    assert "gets no effect" in shrine.use(gail).said
    shrine.use(ann)
    assert [bool(each.sheet.character.conditions) for each in (gail, ann)] == [False, True]


@pytest.mark.parametrize("trigger", ["touch", "walk"])
def test_a_toll_door_that_missed_the_payment_opens_at_the_next_try(table, ann, trigger):
    door = Prop(table, "door", price="300 credits", trigger=trigger, cooldown="1h")
    door.use(ann, cmd=trigger)
    ann.sync()
    ann.pick("Yes")
    assert [door.use(ann, cmd=trigger).opened for _ in "12"] == [True, False]
    assert ann.value("credits") == 200
