import pytest

from hudserver.cases.runner import failure
from hudserver.cases.spec import read_cases
from tests.features.creation.clicking import clicks

DAY = 86_400


def test_a_character_is_made_by_menus_alone_and_resumed_days_later(table):
    ann = table.avatar("Ann")
    ann.do("menu")
    clicks(ann, "Create", "Step by step")
    ann.answer("Zoë Ash")
    clicks(ann, "Female", "2464")
    ann.answer("")
    ann.answer("-")
    assert "90 of 120 points left" in clicks(ann, "AGIS", "Clone", "Own numbers").prompt
    clicks(ann, "Spread", "Intelligence", "Agility", "Endurance", "Strength")
    table.wait(5 * DAY)
    ann.do("menu")
    clicks(ann, "Continue", "Carry on", "Own numbers", "Type several")
    assert "100 of 200" in ann.answer("dodge 50, sneak 50").prompt
    clicks(ann, "Hacking", "60", "Done")
    for text in ("", "In debt", ""):
        ann.answer(text)
    clicks(ann, "Health", "2", "Skills…", "Tech", "5", "Done", "Done")
    assert "35 points left, which will be lost" in ann.answer("Grown in a vat.").prompt
    assert "AGFC64-0042" in ann.pick("Finish", dice="d10000:42").told
    assert [ann.value(key) for key in ("health", "tech", "hacking", "sneaking")] == [47, 45, 60, 50]
    assert all(text in ann.do("sheet").told for text in ("In debt (negative)", "Grown in a vat."))
    assert "Continue" not in ann.do("menu").labels


@pytest.mark.parametrize(
    "typed", ["int 30 per 20", "INT=30, Per=20", "int: 30; perception: 20", "int30,per20", "int = 30 per +15"]
)
def test_numbers_are_read_as_people_type_them(table, typed):
    assert "Intelligence 30, Perception 20" in table.avatar("Ann").ok(f"draft attributes {typed}").prompt


def test_one_illegal_choice_keeps_all_those_beside_it_out(table):
    ann = table.avatar("Ann")
    assert ann.do("draft attributes int 30 per 31").refused
    assert "90 of 120" in ann.do("draft attributes").prompt


def test_going_back_may_upset_a_later_step_which_then_holds_up_the_finish(table):
    ann = table.avatar("Ann")
    for step in ("preset hacker", "name Ann", "starter lockpicking 0 agi 5"):
        ann.ok(f"draft {step}")
    assert "Agility would be 35" in ann.ok("draft attributes agi 30 per 15").told
    assert "Agility would be 35" in ann.do("draft finish").refused
    ann.ok("draft starter agi 0")
    assert ann.ok("draft finish").receipt


def test_a_character_sent_back_is_revised_and_approved_as_the_same_character(table):
    table.set(approval=True)
    ann, gm = table.avatar("Ann"), table.gm()
    ann.ok("create hacker Vesper")
    first = ann.sheet.id
    assert "awaiting approval" in ann.do("roll tech").refused
    assert "submits Vesper" in gm.sync().told
    assert "GM role" in ann.do("character approve Vesper").refused
    gm.do("menu")
    clicks(gm, "GM…", "Approvals", "Vesper")
    read_before = gm.menu
    gm.ok("character reject Vesper Needs a surname")
    assert "Needs a surname" in ann.sync().told
    assert "sent back" in gm.do("character approve Vesper").refused
    ann.do("menu")
    clicks(ann, "Revise")
    ann.ok("draft name Vesper Kade")
    ann.ok("draft finish")
    gm.menu = read_before
    assert "has changed" in gm.pick("Approve").refused
    gm.ok("character review Vesper Kade")
    assert "FLXH59-0009" in gm.pick("Approve", dice="d10000:9").told
    assert (ann.sheet.id, ann.sheet.character.status, ann.value("credits")) == (first, "active", 650)


def test_a_gm_neither_approves_nor_improves_their_own_character(table):
    table.set(approval=True)
    gm = table.gm(character="Old")
    gm.ok("create hacker New")
    assert gm.sheet.name == "Old"
    for command in ("character approve New", "certify Old Medic"):
        assert "your own character" in gm.do(command).refused


def test_characters_are_limited_in_number_and_retiring_does_not_lift_the_monthly_limit(table):
    table.set(max_characters=2, new_characters_per_month=3)
    ann = table.avatar("Ann")
    ann.ok("create hacker One")
    ann.ok("create medic Two")
    assert "Retire one first" in ann.do("create pilot Three").refused
    assert ann.ok("switch one").status[0] == "One"
    assert "now plays Two" in ann.ok("retire One").told
    assert "retired" in ann.do("switch One").refused
    ann.ok("create pilot Three")
    ann.ok("retire Three")
    assert "3 characters in 30 days" in ann.do("create pilot Four").refused
    table.wait(30 * DAY)
    ann.ok("create pilot Four")
    assert ann.do("characters").told.count("retired") == 2


def test_nobody_leaves_a_scene_by_switching_retiring_or_making_another(table):
    ann = table.player("Ann", "One")
    ann.ok("create hacker Two")
    ann.ok("scene start Somewhere")
    for command in ("switch One", "retire Two", "create medic Three"):
        assert "is in a scene" in ann.do(command).refused


def test_retiring_by_menu_takes_a_yes(table):
    ann = table.player("Ann")
    ann.do("menu")
    clicks(ann, "Character…", "Retire", "Ann")
    assert ann.sheet.character.status == "active"
    clicks(ann, "Yes")
    assert ann.sheet is None


def test_a_gm_sets_background_modifiers_and_certifications(table):
    ann, gm = table.avatar("Ann"), table.gm()
    for step in ("preset hacker", "name Vesper", "backgrounds positive Old soldier", "finish"):
        ann.ok(f"draft {step}")
    gm.do("background")
    clicks(gm, "Vesper", "Old soldier", "Dodge", "5")
    assert ann.value("dodge") == 45
    assert gm.do("background Vesper old soldier credits 50").refused
    gm.ok("certify Vesper Field medic")
    assert "already has" in gm.do("certify Vesper field-medic").refused
    assert all(text in ann.do("sheet").told for text in ("(positive, Dodge +5)", "Field medic"))
    gm.ok("decertify Vesper field medic")
    gm.ok("background Vesper old soldier dodge 0")
    assert ann.value("dodge") == 40
    assert "Field medic" not in ann.do("sheet").told


def test_the_dossier_can_be_rewritten_and_the_serial_cannot(table):
    ann = table.player("Ann")
    ann.ok("dossier Born poor.")
    ann.ok("dossier add Stayed poor.")
    assert ann.sheet.character.profile["dossier"] == "Born poor. Stayed poor."
    ann.ok(f"dossier {'x' * 1000}")
    assert "at most 2000" in ann.do(f"dossier add {'x' * 1000}").refused
    assert ann.do("character edit serial X").refused


def test_the_api_lists_rejects_and_approves(table):
    table.set(approval=True)
    table.server.admin_token = "token"
    table.client.environ_base["HTTP_AUTHORIZATION"] = "Bearer token"
    api, base = table.client, "/api/v1/communities/main"
    for name in ("Ann", "Bo"):
        table.avatar(name).ok(f"create hacker {name}")
    first = api.get(f"{base}/approvals?limit=1").json
    second = api.get(f"{base}/approvals?cursor={first['next']}").json
    ann, bo = (f"{base}/characters/{each['id']}" for each in first["items"] + second["items"])
    assert api.post(f"{ann}/reject", json={"note": " "}).json["field"] == "note"
    assert (
        api.post(f"{ann}/reject", json={"note": "No"}).json["conditions"]["sent_back"]["details"]["note"]
        == "No"
    )
    assert api.post(f"{bo}/approve").json["status"] == "active"
    assert "not awaiting" in api.post(f"{bo}/approve").json["message"]
    assert api.get(f"{base}/approvals").json == {"items": [], "next": None}


SMALL_GAME = {
    "name": "Small",
    "groups": {"body": {}, "arts": {}, "rest": {}},
    "values": {"wit": {"group": "body"}, "song": {"group": "arts"}, "xp": {"group": "rest"}},
}


def play(rules, *steps):
    [case] = read_cases(
        {"case": [{"name": "x", "rules": rules, "steps": [{"by": "Ann"} | s for s in steps]}]}
    )
    return failure(case, SMALL_GAME)


def test_dice_are_rolled_once_and_feed_a_budget_whose_rest_is_banked():
    steps = {
        "body": {"kind": "rolled", "dice": {"wit": "1d6"}},
        "arts": {"kind": "points", "group": "arts", "budget": "wit * 2", "max": 20, "bank": "xp"},
    }
    assert not play(
        {"mechanics": {"creation": {"steps": steps}}},
        {"do": "draft name Ann"},
        {"do": "draft body roll", "dice": "d6:4", "event": {"kind": "roll"}},
        {"do": "draft discard"},
        {"do": "draft body roll", "refused": "no dice left"},
        {"do": "draft name Ann"},
        {"do": "draft arts 9", "refused": "only 8"},
        {"do": "draft arts song 5"},
        {"do": "draft finish", "values": {"Ann": {"wit": 4, "song": 5, "xp": 3}}},
    )


def test_a_game_may_have_presets_and_no_steps():
    presets = {"presets": {"bard": {"values": {"song": 3}}}}
    assert not play(presets, {"do": "create bard Ann", "values": {"Ann": {"song": 3}}})
