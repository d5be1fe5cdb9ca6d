import random

import pytest

from hudserver.features.careers.rules.powers import Powers
from hudserver.features.npcs.service import npcs
from hudserver.services.sheets import roster
from tests.table import Table

GAMES = ["insilico", "fsrpg", "cyno"]


def npc(table, name):
    return table.run(lambda game: roster.need_who(game, name))


@pytest.mark.parametrize("game", GAMES)
def test_every_template_makes_an_npc_that_can_roll(server, game):
    table = Table(server, game)
    gm = table.gm()
    templates = table.run(npcs.templates)
    assert len(templates) >= 5
    for key, template in templates.items():
        assert "lacks" not in gm.ok(f"npc new {key} 1 One {key}").told
        sheet = npc(table, f"One {key}")
        assert {each: sheet.value(each) for each in template.values} == template.values
        assert all(sheet.value(pool) == sheet.maximum(pool) > 0 for pool in sheet.rules.pools)
        if powers := sheet.rules.find(Powers):
            assert not [reason for each in powers.known(sheet) if (reason := powers.unmet(sheet, each))]
        skill = next(rule.key for rule in sheet.rules.values.values() if rule.test)
        assert gm.ok(f'as "One {key}" roll {skill}').said.startswith(f"One {key} (NPC)")


def test_several_get_letters_and_a_removed_one_is_kept_on_record(table):
    gm = table.gm()
    assert "Guard A, Guard B and Guard C" in gm.ok("NPC new Guard 3").told
    gone = npc(table, "Guard B").id
    gm.ok("npc remove guard b")
    gm.ok("npc name guard c Old Tom")
    assert [line.partition(":")[0] for line in gm.ok("npc list").told.split("\n")] == ["Guard A", "Old Tom"]
    assert table.run(lambda game: game.sheet(gone).character.status) == "retired"
    assert "out of play" in gm.do(f"as ={gone} roll").refused
    assert "from 1 to 20" in gm.do("npc new guard 21").refused


def test_menus_stay_with_the_npc_and_the_hover_text_with_the_gm(table):
    gm = table.gm(character="Vera")
    gm.ok("npc new guard")
    gm.ok("npcs")
    opened = gm.pick("Guard")
    assert "Guard (NPC)" in opened.prompt
    assert not {"GM…", "Create", "Web"} & set(opened.labels)
    gm.pick("Roll")
    gm.pick("Dodge")
    rolled = gm.pick(gm.menu.labels[0])
    assert rolled.said.startswith("Guard (NPC)")
    assert rolled.status == [] and gm.sync().status[0].startswith("Vera")
    assert gm.ok("roll dodge").said.startswith("Vera")


@pytest.mark.parametrize(
    "personal", ["create", "character retire", "pair x", "web", "give ann 1 x", "afk", "as guard"]
)
def test_an_npc_cannot_do_what_is_an_avatars_own(table, personal):
    gm = table.gm()
    gm.ok("npc new guard")
    assert "An NPC cannot" in gm.do(f"as guard {personal}").refused


def test_only_a_gm_acts_as_an_npc_and_never_as_a_player(table):
    gm, ann = table.gm(), table.player("Ann")
    gm.ok("npc new guard")
    assert "GM role" in ann.do("as guard roll").refused
    assert "not an NPC" in gm.do("as ann roll").refused


def test_a_typed_command_as_an_npc_takes_a_click(table):
    gm = table.gm()
    gm.ok("npc new guard")
    assert "as Guard damage 5" in gm.ok("as guard damage 5", via="chat").prompt
    assert npc(table, "Guard").value("health") == 60
    gm.pick("Yes")
    assert npc(table, "Guard").value("health") == 55


def test_a_player_finds_an_npc_in_the_scene_and_its_gm_answers_as_it(table):
    gm, ann, _ = table.gm(), table.player("Ann"), table.player("Zed")
    gm.ok("npc new guard")
    ann.ok("scene start")
    gm.ok("npc join guard ann")
    assert ann.ok("fight").labels[:2] == ["Zed", "Guard"]
    ann.pick("Guard")
    assert "challenges Guard" in gm.sync().prompt
    assert "A fight begins: Ann against Guard." in gm.pick("Accept").said


def test_offers_follow_an_npc_to_the_gm_who_takes_it_over(table):
    gm, other, ann = table.gm(), table.gm("Hal"), table.player("Ann")
    gm.ok("npc new guard")
    ann.ok("fight guard")
    other.ok("as guard")
    assert "Hal now plays Guard" in gm.sync().told
    assert gm.do("accept").refused
    assert "A fight begins" in other.ok("accept").said


def test_a_gm_with_no_character_runs_npcs_against_each_other_by_menus(table):
    gm = table.gm()
    gm.ok("npc new guard 2")
    gm.ok("as guard a fight guard b")
    said = gm.pick("Accept").said
    for _ in range(300):
        if "The fight is over" in said:
            break
        labels = gm.menu.labels
        step = gm.pick("Attack" if "Attack" in labels else labels[0])
        assert not step.refused
        said = step.said
    assert "The fight is over" in said and "won" in said


@pytest.mark.parametrize("game", GAMES)
def test_several_npcs_fight_a_player_and_each_is_prompted(server, game):
    table = Table(server, game)
    gm, ann = table.gm(), table.player("Ann")
    gm.ok("npc new guard 2")
    gm.ok("npc join all new")
    ann.ok("scene join")
    ann.pick("Guard A")
    if game == "fsrpg":
        gm.ok("as guard b ally guard a")
        ann.ok("battle guard a revenge")
        gm.ok("accept")
    else:
        gm.ok("npc fight all")
        ann.ok("fight join" + (" Us" if game == "insilico" else ""))
        gm.ok("fight start ann")
    prompted = ""
    for _ in range(6):
        ann.do("pass")
        for name in ("guard a", "guard b"):
            prompted += repr(gm.sync()) + repr(gm.menu) + repr(gm.do(f"as {name} pass"))
    assert "Guard A is up" in prompted
    assert "Guard B is up" in prompted
    assert "Guard B (NPC) passes" in prompted
    # Cyno's fights have no sides, so one goes on for as long as anyone is left in it.
    assert ("The fight is over" in gm.ok("npc remove all").said) == (game != "cyno")


def test_an_npc_is_no_way_to_enrich_the_gms_own_character(table):
    gm, other = table.gm(character="Vera"), table.gm("Hal")
    gm.ok("npc new street doc")
    for attempt in ("pay vera 1", "fight vera", "use medkit vera"):
        assert "Ask another GM" in gm.do(f"as street doc {attempt}").refused
    assert "another player's character" in gm.do("as street doc contest vera dodge").refused
    assert "Ask another GM" in gm.do("fight street doc").refused
    other.ok("as street doc")
    gm.ok("fight street doc")
    other.ok("accept")
    assert "Ask another GM" in gm.do("as street doc yield").refused
    assert "Ask another GM" in gm.do("npc remove street doc").refused


@pytest.mark.parametrize("game", GAMES)
def test_no_button_of_an_npcs_menus_faults_or_touches_the_gms_character(server, game):
    table, chance = Table(server, game), random.Random(5)
    gm, _ = table.gm(character="Vera"), table.player("Ann")
    gm.ok("npc new guard 2")
    before = gm.sheet.character
    for _ in range(30):
        answer = gm.do("as guard a")
        for _ in range(6):
            if labels := [each for each in answer.labels if each != "◂ Back"]:
                answer = gm.answer(chance.choice(labels))
    assert gm.sheet.character == before
    assert any("npc" in event.facts for event in table.events())


def test_an_npc_speaks_under_its_own_name(table):
    gm = table.gm(character="Vera")
    gm.ok("npc new guard")
    spoken = repr(gm.ok("as guard say Halt"))
    assert "Guard" in spoken
    assert "Halt" in spoken


def test_an_npc_from_a_preset_has_its_ability(server):
    gm = Table(server, "fsrpg").gm()
    for template, ability in (("healer", "Mend"), ("adept", "Energy Bolt")):
        gm.ok(f"npc new {template}")
        assert ability in gm.ok(f"as {template} sheet").told


@pytest.mark.parametrize(
    ("side", "rival", "teams"),
    [
        ("NPCs", "ann", "Guard A and Guard B against Ann"),
        ("NPCs", "guard c", "Guard A and Guard B against Guard C"),
        ("ANN", "ann", "Guard A against Ann and Guard B"),
    ],
)
def test_npcs_readied_on_one_side_fight_a_battle_together(server, side, rival, teams):
    table = Table(server, "fsrpg")
    ann, gm = table.player("Ann", agl=9, con=4), table.gm()
    ann.ok("scene start Gate")
    gm.ok("npc new guard 3")
    gm.ok("npc join all ann")
    for name in ("guard a", "guard b"):
        assert "Spar or Battle" in gm.ok(f"npc fight {name} {side}").told
    assert "begins with a challenge" in gm.do("fight start ann").refused
    gm.ok(f"as guard a battle {rival} trespass")
    assert teams in (ann.ok("accept") if rival == "ann" else gm.ok("as guard c accept")).said


@pytest.mark.parametrize("name", ["Ann", "NPCs"])
def test_npcs_stay_one_side_against_a_player_and_a_latecomer_joins_it(server, name):
    table = Table(server, "fsrpg")
    ann, gm = table.player("Ann", name, agl=9, con=4, wil=4), table.gm()
    ann.ok("scene start Gate")
    for command in ("npc new guard 3", "npc join all ann", "npc fight guard a", "npc fight guard b"):
        gm.ok(command)
    gm.ok("as guard a battle ann trespass")
    assert f"Guard A and Guard B against {name}" in ann.ok("accept").said
    assert "(side “Guard A”)" in gm.ok("npc fight guard c").said


def test_removed_npcs_never_hide_a_namesake_who_is_in_play(table):
    gm = table.gm()
    for _ in range(70):
        gm.ok("npc new guard 3")
        assert gm.ok("as guard a roll dodge").said.startswith("Guard A (NPC)")
        gm.ok("npc remove all")
    gm.ok("npc new guard 1 Guard Zed")
    assert gm.ok("as gua roll dodge").said.startswith("Guard Zed (NPC)")
    assert gm.do("as guardzedd roll dodge").refused.endswith("Did you mean guard zed?")


def test_the_dead_make_room_in_a_full_scene(table):
    gm, ann, bo = table.gm(), table.player("Ann"), table.player("Bo")
    ann.ok("scene start")
    for count in (20, 20, 20, 20, 19):
        gm.ok(f"npc new guard {count}")
    gm.ok("npc join all ann")
    assert "at most 100" in bo.do("scene join ann").refused
    gm.ok('hurt "guard b" 60')
    gm.ok("slay guard b")
    gm.pick("Yes")
    assert "Bo joins" in bo.ok("scene join ann").said
