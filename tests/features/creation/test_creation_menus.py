"""Finding one's way through a draft's dialogs."""

from urllib.parse import urlsplit

import pytest

from hudserver.commands.menus import BACK, NEXT
from hudserver.features.creation.service import drafts
from hudserver.services.actor import Actor
from hudserver.services.house_rules import revisions
from tests.features.creation.clicking import clicks
from tests.visitor import Visitor


@pytest.fixture
def ann(table):
    return table.avatar("Ann")


def answers(player, step):
    return player.table.run(drafts.outcome, Actor(player.key)).steps[step].answers


@pytest.mark.parametrize(
    "menu",
    ["specialisations", "> specialisations", "> starter in specialisations", "starter in specialisations"],
)
def test_a_pick_returns_to_the_same_page_in_the_same_order(ann, menu):
    ann.ok(f"draft {menu}")
    page = clicks(ann, NEXT, NEXT).labels
    assert clicks(ann, "Cybernetics", BACK).labels == page
    after = clicks(ann, "Cybernetics", "20")
    assert (after.labels, page[0]) == (page, "Done")
    assert "Cybernetics 20" in after.prompt


def test_a_placed_number_keeps_its_button_and_a_second_click_takes_it_back(ann):
    ann.ok("draft > specialisations spread 1")
    page = clicks(ann, NEXT).labels
    assert clicks(ann, "Dodge").labels == [f"✓ {each}" if each == "Dodge" else each for each in page]
    assert (clicks(ann, "✓ Dodge").labels, "Dodge" not in ann.menu.prompt) == (page, True)


def test_what_a_races_bonus_leaves_no_room_for_stays_to_be_spent(ann):
    ann.ok("draft race clone")
    assert (
        "15 of 200 points left"
        in ann.ok("draft > specialisations spread 1 language dodge melee pilot").prompt
    )


def test_a_spread_that_house_rules_have_made_too_dear_is_not_offered(table, ann):
    house = (
        'extends = "insilico"\nremove = ["presets"]\nmechanics.creation.steps.specialisations.budget = 150'
    )
    table.run(lambda game: revisions.apply(game, house))
    assert "150 of 150" in ann.ok("draft > attributes spread 1 int per end agi").prompt
    assert "Spread" not in ann.menu.labels


def test_back_asks_the_last_question_again_and_keep_leaves_its_answer(ann):
    ann.ok("draft > faction")
    assert "Now: UBC" in clicks(ann, "UBC", BACK).prompt
    assert clicks(ann, "Keep").prompt.startswith("Race?")
    assert answers(ann, "faction") == {"faction": "ubc"}


def test_an_empty_box_skips_only_what_is_optional_and_keeps_an_earlier_answer(ann):
    ann.ok("create")
    clicks(ann, "Step by step")
    assert "Step by step" in ann.answer("").labels
    ann.ok("draft identity birthday 3 May")
    ann.ok("draft > identity birthday")
    assert ann.answer("").prompt.startswith("Division?")
    assert answers(ann, "identity")["birthday"] == "3 May"


def test_one_box_takes_a_series_and_refuses_more_than_there_is_room_for(ann):
    ann.ok("draft > backgrounds")
    assert "room for 2, and that is 3" in ann.answer("A; B; C").refused
    ann.answer("Soldier, retired;; Rich")
    assert answers(ann, "backgrounds") == {"positive_1": "Soldier, retired", "positive_2": "Rich"}
    ann.ok("draft > backgrounds")
    ann.answer("Rich")
    assert answers(ann, "backgrounds") == {"positive_1": "Rich"}


def test_the_end_sends_an_unfinished_draft_to_its_first_gap(ann):
    ann.ok("draft name Ann")
    ann.ok("draft specialisations hacking 60")
    assert "Finish" not in ann.ok("draft >").labels
    assert clicks(ann, "Carry on").prompt.startswith("Race?")


def test_a_change_from_the_overview_returns_to_it(ann):
    ann.ok("draft preset hacker")
    assert "Your choices are saved" in clicks(ann, "Faction", "ARC").prompt
    assert "Your choices are saved" in clicks(ann, "Identity", "Gender", "Male", "Done").prompt


def test_a_question_that_the_rules_no_longer_ask_is_refused(ann):
    assert "no such question" in ann.do("draft > identity shoe_size 9").refused


def test_starter_points_warn_of_a_new_specialisation_below_its_parent(ann):
    ann.ok("draft attributes str 20 end 20")
    assert "Hacking 10 is below Tech 40" in ann.ok("draft starter hacking 10").told


@pytest.mark.parametrize(("to", "page"), [("build", "/c/main/build"), ("settings", "/c/main/")])
def test_the_first_button_signs_in_to_the_builder_and_the_link_leads_nowhere_else(table, ann, to, page):
    assert ann.ok("create").labels[0] == "Web builder"
    link = urlsplit(ann.pick("Web builder").last("url")[0])
    assert Visitor(table).post(f"{link.path}?{link.query.replace('build', to)}").request.path == page


def test_leaving_someone_out_of_an_award_keeps_the_page(table):
    for number in range(15):
        table.player(f"P{number:02}")
    gm = table.gm()
    gm.ok("award near")
    page = clicks(gm, "Leave out…", NEXT).labels
    assert clicks(gm, "✓ P12").labels == [each.replace("✓ P12", "✗ P12") for each in page]
    assert clicks(gm, "✗ P12").labels == page
