import pytest

from hudserver.services import history
from hudserver.services.refereeing import undo
from hudserver.services.sheets import characters
from tests.shared.undoing import undone_exactly
from tests.table import Table

GAMES = {"insilico": ("prestige", "health"), "fsrpg": ("xp", "hp"), "cyno": ("xp", "damage_points")}


@pytest.mark.parametrize("game", GAMES)
def test_undoing_straight_after_restores_the_character_exactly(server, game):
    table, (balance, pool) = Table(server, game), GAMES[game]
    ann, bo, gm = table.player("Ann"), table.player("Bo"), table.gm()
    full = ann.value(pool)
    commands = [
        "award near 30 the riot",
        "award ann 250 epic",
        f"adjust ann {balance} +70 owed",
        f"adjust ann {pool}_max +3 blessed",
        f"adjust ann {pool} =0 poisoned",
        'rename ann "Ann Other" married',
        *(f"hurt ann {amount}" for amount in (1, full, full + 3, full + 500)),
    ]
    for command in commands:
        undone_exactly(gm, [ann, bo], lambda command=command: gm.ok(command))
    gm.ok(f"hurt ann {full + 2}")
    for command in ("heal ann 1", "heal ann 500", "award ann 100 grit"):
        undone_exactly(gm, [ann], lambda command=command: gm.ok(command))


@pytest.mark.parametrize("game", ["insilico", "cyno"])
def test_harm_to_the_fallen_is_undone_exactly(server, game):
    table = Table(server, game)
    ann, gm = table.player("Ann"), table.gm()
    gm.ok(f"hurt ann {ann.value(GAMES[game][1]) + 2}")
    for command in ("hurt ann 1", "hurt ann 90"):
        undone_exactly(gm, [ann], lambda command=command: gm.ok(command))


def test_one_brought_back_from_death_is_played_again_unless_replaced(server):
    table = Table(server, "cyno")
    ann, gm = table.player("Ann"), table.gm()
    assert "alive again" in gm.ok(f"undo {gm.ok('hurt ann 500').receipt}").said
    assert ann.sheet.character.status == "active"
    receipt = gm.ok("hurt ann 500").receipt
    table.run(lambda game: characters.create_by_staff(game, ann.key, "Heir", {}))
    assert "can switch back" in gm.ok(f"undo {receipt}").said
    assert ann.sheet.name == "Heir"


def test_goods_gifts_and_claims_are_undone_exactly(table):
    ann = table.player("Ann", items=["pistol", "medkit"], credits=9000, prestige=900, pool=50)
    bo, gm = table.player("Bo", items=["pistol"]), table.gm()
    gm.ok("mission new Heist 40 prestige, 2 medkit")
    deeds = [
        (ann, "buy health 2"),
        (ann, "buy pistol 2"),
        (ann, "buy medkit 3"),
        (ann, "give bo 20 thanks"),
        (ann, "pay bo 100"),
        (ann, "claim heist"),
        (gm, "grant ann 5 medkit loot"),
        (gm, "take ann pistol illegal"),
        (gm, "take ann 70 credits fine"),
    ]
    for actor, command in deeds:
        undone_exactly(gm, [ann, bo], lambda actor=actor, command=command: actor.ok(command))
    ann.ok("trade bo pistol for nothing")
    undone_exactly(gm, [ann, bo], lambda: bo.ok("accept"))


def test_an_undo_is_one_new_event_and_happens_once(table):
    ann, gm = table.player("Ann"), table.gm()
    receipt = gm.ok("award ann 20 oops").receipt
    answer = gm.ok(f"undo #{receipt.lower()} wrong player")
    assert answer.said == f"Gail undoes award {receipt} (“wrong player”): Ann -20 Prestige #{answer.receipt}"
    (event,) = table.events(kind="undo")
    assert (event.facts, [each.delta for each in event.changes]) == ({"undoes": receipt}, [-20])
    assert "already been undone" in gm.do(f"undo {receipt}").refused
    assert "An undo cannot" in gm.do(f"undo {answer.receipt}").refused
    assert f"undone it. #{answer.receipt}" in ann.ok(f"verify {receipt}").told
    assert table.run(lambda game: history.verify(game, receipt)).undone_by == answer.receipt


def test_rolls_and_other_kinds_and_players_cannot_undo(table):
    ann, gm = table.player("Ann"), table.gm()
    assert "A roll cannot" in gm.do(f"undo {ann.ok('roll').receipt}").refused
    for kind in ("create", "role"):
        assert "cannot be undone" in gm.do(f"undo {table.events(kind=kind)[0].receipt}").refused
    assert "GM role" in ann.do(f"undo {ann.ok('damage 3').receipt}").refused
    assert table.run(lambda game: undo.why_not(game, table.events(kind="damage")[0])) is None


def test_a_group_award_stays_whole_where_one_has_spent_it(table):
    ann, bo, gm = table.player("Ann"), table.player("Bo"), table.gm()
    receipt = gm.ok("award near 100 riot").receipt
    bought = bo.ok("buy health").receipt
    assert "Bo has 0 Prestige, and undoing this takes 100" in gm.do(f"undo {receipt}").refused
    assert ann.value("prestige") == 100
    gm.ok(f"undo {bought}")
    gm.ok(f"undo {receipt}")
    assert (ann.value("prestige"), bo.value("prestige"), bo.value("health")) == (0, 0, 40)


def test_stacks_reverse_by_count_and_missing_items_refuse(table):
    ann, gm = table.player("Ann"), table.gm()
    first, second = (gm.ok(f"grant ann {count} medkit loot").receipt for count in (2, 3))
    gm.ok(f"undo {first}")
    assert ann.sheet.character.items["medkit"].count == 3
    gm.ok("take ann 1 medkit lost")
    assert "has 2 Medkit left" in gm.do(f"undo {second}").refused
    gm.ok("take ann 2 medkit lost")
    assert "no longer has" in gm.do(f"undo {second}").refused


def test_damage_since_healed_is_restored_only_to_the_maximum(table):
    ann, gm = table.player("Ann"), table.gm()
    receipt = ann.ok("damage 10").receipt
    gm.ok("heal ann 7")
    assert "Health 40/40 (stopped at its maximum, 7 short)" in gm.ok(f"undo {receipt}").said


def test_undoing_an_earlier_blow_closes_the_wounds_of_a_later_one(table):
    ann, gm = table.player("Ann"), table.gm()
    receipt = ann.ok("damage 30").receipt
    ann.ok("damage 15")
    gm.ok(f"undo {receipt}")
    assert (ann.value("health"), ann.value("wounds")) == (25, 0)


def test_an_undo_never_kills(server):
    table = Table(server, "cyno")
    ann, gm = table.player("Ann"), table.gm()
    full = ann.value("damage_points")
    gm.ok(f"hurt ann {full}")
    receipt = gm.ok(f"heal ann {full}").receipt
    gm.ok(f"hurt ann {full + 4}")
    assert "would kill Ann" in gm.do(f"undo {receipt}").refused
    assert ann.sheet.character.status == "active"


def test_shifts_and_revivals_are_undone_exactly(server):
    table = Table(server, "fsrpg")
    ann, gm = table.player("Ann"), table.gm()
    for command in ("shift ann -5 fright", "shift ann -30 rage"):
        undone_exactly(gm, [ann], lambda command=command: gm.ok(command))
    gm.ok("hurt ann 50")
    undone_exactly(gm, [ann], lambda: gm.ok("revive ann"))


def test_a_used_item_comes_back_and_its_healing_goes(table):
    ann, bo, gm = table.player("Ann"), table.player("Bo"), table.gm()
    for command in ("hurt ann 10", "hurt bo 35"):
        gm.ok(command)
    for command in ("use medkit", "use medkit bo"):
        gm.ok("grant ann medkit loot")
        assert "+1 Medkit" in undone_exactly(gm, [ann, bo], lambda command=command: ann.ok(command)).said


def test_implants_and_perks_are_undone_exactly_and_named(table):
    ann, doc = table.player("Ann", credits=9000, nano_packs=9, prestige=800), table.player("Doc")
    gm = table.gm()
    gm.ok("seller approve doc all")

    def fit(implant):
        doc.ok(f"install ann {implant} 50")
        return ann.ok("accept")

    fit("myomer_arms")
    assert "Myomer Arms equipped again" in undone_exactly(gm, [ann, doc], lambda: fit("arm_blades")).text
    ann.ok("uninstall myomer_arms")
    assert "Arms no longer equipped" in undone_exactly(gm, [ann, doc], lambda: fit("myomer_arms")).text
    ann.ok("buy perk Rich")
    assert "without “Rich”" in undone_exactly(gm, [ann], lambda: gm.ok("perk approve ann")).text


def test_a_gm_cannot_undo_in_their_own_favour_or_fight(table):
    bo, gm = table.player("Bo"), table.gm(character="Vex", prestige=100)
    for command in ("damage 5", "buy health"):
        assert "your own character" in gm.do(f"undo {gm.ok(command).receipt}").refused
    award, healing = gm.ok("award bo 10 oops").receipt, bo.ok("damage 5").receipt
    gm.ok("fight Bo")
    bo.ok("accept", "d100:80 d100:20")
    assert "fight" in gm.do(f"undo {healing}").refused
    gm.ok(f"undo {award}")
    assert bo.value("prestige") == 0


def test_the_menu_offers_what_can_be_undone_and_asks_first(table):
    ann, gm = table.player("Ann"), table.gm()
    gm.ok("award ann 20 oops")
    ann.ok("roll")
    gm.do("menu")
    gm.pick("GM…")
    assert gm.pick("Undo").labels[:2] == ["1. Award", "Other…"]
    assert "20 Prestige" in gm.pick("1. Award").prompt
    assert ann.value("prestige") == 20
    assert "undoes award" in gm.pick("Yes").said
    assert "Nothing recent" in gm.do("undo").prompt
