import html
import re
from pathlib import Path

import pytest

from hudserver.commands import relay
from tests.table import Table
from tests.visitor import Visitor
from tests.web.pages import C, words


class Desk:
    """A GM at the desk of Ann's scene, who sends the forms that the page shows."""

    def __init__(self, table, gm, scene):
        self.visitor, self.address = Visitor(table, gm), f"{C}/scenes/{scene}"

    def page(self):
        return self.visitor.get(self.address)

    def form(self, label):
        for form in re.findall("<form.*?</form>", self.page().text, re.DOTALL):
            for attributes, text in re.findall("<button(.*?)>(.*?)</button>", form):
                if re.sub("<small>.*|<.*?>", "", text).strip() == label:
                    hidden = re.findall(r'<input type="hidden" (.*?)>', form)
                    pairs = re.findall(r'name="(\w+)" value="(.*?)"', " ".join([*hidden, attributes]))
                    firsts = re.findall(r'<select name="(\w+)".*?value="(.*?)"', form, re.DOTALL)
                    return {name: html.unescape(value) for name, value in [*firsts, *pairs]}
        raise AssertionError(f"No {label} in: {words(self.page())}")

    def send(self, form, **fields):
        return self.visitor.post(self.address, **form | fields)

    def press(self, label, **fields):
        """Twice, as with a double click."""
        form = self.form(label)
        for _ in range(2):
            response = self.send(form, **fields)
            assert response.status_code == 200, words(response)
        return words(response)


def seated(table):
    ann, bo, gm = table.player("Ann", "Mojo"), table.player("Bo", "Rook"), table.gm()
    ann.ok("scene start Bar")
    bo.ok("scene join ann")
    for each in (ann, bo, gm):
        each.sync()
    return ann, bo, gm, Desk(table, gm, ann.sheet.character.scene)


def fighting(table):
    ann, bo, gm, desk = seated(table)
    ann.ok("fight bo")
    bo.ok("accept")
    return ann, bo, gm, desk


def test_hurting_healing_effects_and_awards_each_act_once(table):
    ann, bo, _, desk = seated(table)
    who, health, prestige = f"={ann.sheet.id}", ann.value("health"), bo.value("prestige")
    desk.press("Hurt", who=who, amount="5")
    desk.press("Heal", who=who, amount=" 2 ")
    assert ann.value("health") == health - 3
    agility = ann.value("agility")
    desk.press("Give an effect", who=who, name="Dizzy 2", changes="agility -1", length="for 1h")
    assert ann.value("agility") == agility - 1
    assert 'warn">dizzy 2 (' in desk.page().text
    desk.press("End effect")
    assert ann.value("agility") == agility
    assert "&lt;b&gt;" not in desk.press("Award the scene", amount="3", reason='for "a" <b>brawl')
    assert bo.value("prestige") == prestige + 3
    assert [each.reason for each in table.events(kind="award")] == ['for "a" <b>brawl']
    assert "<b>brawl" not in desk.page().text


def test_a_refused_form_says_why_and_keeps_what_was_typed(table):
    ann, _, _, desk = seated(table)
    refused = desk.send(desk.form("Hurt"), who=f"={ann.sheet.id}", amount="5 mental")
    assert "Amount must be a whole number" in words(refused)
    assert refused.text.count('value="5 mental"') == 1


def test_a_skip_is_for_the_turn_that_was_shown(table):
    _, _, _, desk = fighting(table)
    late = desk.form("Skip")
    desk.press("Skip")
    assert "Nothing was done" in words(desk.send(late))
    while desk.form("Skip")["control"] != late["control"]:
        desk.press("Skip")
    before = len(table.events())
    assert "That turn is already over" in words(desk.send(late))
    assert len(table.events()) == before
    assert "No fight is running" in desk.press("Stop the fight")


def test_npcs_join_a_running_fight_and_are_played_by_menu(table):
    _, _, gm, desk = fighting(table)
    desk.press("Add NPCs", count="1", kind="guard")
    assert len(gm.ok("npc list").told.splitlines()) == 1
    for _ in range(3):
        if "Take its turn" not in words(desk.page()):
            desk.press("Skip")
    assert "Guard is up" in desk.press("Take its turn")
    desk.press("Attack")
    desk.press("Mojo")
    desk.press("Pistol")
    (attack,) = table.events(kind="attack")
    assert gm.sync().said.count(attack.receipt) == 1


@pytest.mark.parametrize("game", ["insilico", "fsrpg", "cyno", "duel"])
def test_in_every_game_an_npc_can_be_added_and_roll(server, game):
    table = Table(server, game)
    _, _, gm, desk = seated(table)
    desk.press("Add NPCs", count="2")
    desk.press("Act as an NPC", words="roll 2d6")
    (roll,) = table.events(kind="roll")
    assert gm.sync().said.count(roll.receipt) == 1
    assert "(NPC)" in desk.press("Act as")
    assert "Close" not in desk.press("Close")


def test_a_fight_is_started_from_the_desk(table):
    ann, _, gm, desk = seated(table)
    desk.press("Start a fight with new NPCs", count="2")
    assert ann.key in gm.sync().last("nudge")
    ann.ok("accept")
    assert "round 1" in desk.press("Start now")


def nudged_by(gm, *near):
    return {
        key for keys in gm.ok("sync", near=",".join(each.key for each in near)).all("nudge") for key in keys
    }


@pytest.mark.parametrize("heard", [True, False])
def test_a_fighter_who_hears_a_result_and_has_no_other_news_is_not_nudged(table, heard):
    *players, gm, desk = fighting(table)
    desk.press("Skip")
    nudged = nudged_by(gm, *players) if heard else nudged_by(gm)
    whose_turn = {each.key for each in players if "Pass" in each.ok("turn").labels}
    assert nudged == (whose_turn if heard else {each.key for each in players})


def test_a_player_who_hears_that_they_were_hurt_is_still_nudged(table):
    ann, bo, gm, desk = seated(table)
    desk.press("Hurt", who=f"={ann.sheet.id}", amount="1")
    assert nudged_by(gm, ann, bo) == {ann.key}


def test_the_hud_checks_in_quickly_only_while_the_desk_is_open(table):
    ann, _, gm, desk = seated(table)
    assert gm.sync().last("heartbeat") == ["120"]
    assert "Touch your HUD" in desk.press("Connect my HUD")
    assert gm.ok("menu").last("heartbeat") == gm.sync().last("heartbeat") == ["10"]
    assert "Touch your HUD" not in words(desk.page())
    assert ann.sync().last("heartbeat") == ["120"]
    table.wait(relay.OPEN_SECONDS)
    assert gm.sync().last("heartbeat") == ["120"]


def test_a_result_that_no_hud_said_in_time_is_told_instead(table):
    ann, _, gm, desk = seated(table)
    desk.press("Hurt", who=f"={ann.sheet.id}", amount="1")
    receipt = table.events()[0].receipt
    assert not gm.do("sync", personal_key=None).said
    assert receipt not in ann.sync().text
    table.wait(180)
    assert ann.sync().told.count(receipt) == 1
    assert not gm.sync().said


def test_the_operator_watches_and_an_ended_scene_leads_to_the_list(table):
    ann, _, _, desk = seated(table)
    assert "choose Web on a paired GM's HUD" in words(Visitor(table, operator=True).get(desk.address))
    ann.ok("scene end")
    assert "no longer open" in words(desk.page())


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2])
def test_a_worn_hud_says_a_result_soon_and_everyone_gets_it_once(table, version):
    pytest.importorskip("lummao")
    from tests.region import script
    from tests.sim import URL, Sim
    from tests.table import Player

    sim = Sim(table)
    if version == 1:
        # The region's estimate of memory is stricter than the first HUD was written for.
        sim.region.most_script_bytes = float("inf")
        first = Path(__file__).parents[2] / "fixtures" / "hud-1.lsl"
        sim.source = script(first, SERVER_URL=URL, HUD_SECRET=table.secret)
    gail = sim.arrive("Gail", role="gm")
    ann, far = sim.player("Ann", "Mojo", metres=3), sim.player("Bo", "Rook", metres=60)
    Player(table, "Ann", ann.key).ok("scene start Bar", hud=version)
    gm = Player(table, "Gail", gail.key)
    gm.personal_key = table.run(lambda game: game.avatar(gail.key).personal_key)
    Player(table, "Bo", far.key).ok("scene join Ann", near=ann.key, hud=version)
    desk = Desk(table, gm, sim.sheet(ann).character.scene)
    desk.press("Connect my HUD")
    gail.hud.touch()
    sim.region.run(15)
    desk.press("Hurt", who=f"scene ={sim.sheet(ann).id}", amount="1")
    receipt = table.events()[0].receipt
    ann.teleport(new_region=False)
    sim.region.run(11)
    assert sum(receipt in line for line in gail.heard) == 1
    sim.region.run(5)
    assert sum(receipt in line for line in far.heard) == 1
    table.wait(300)
    sim.region.run(300)
    assert [sum(receipt in line for line in each.heard) for each in (gail, ann, far)] == [1, 1, 1]
