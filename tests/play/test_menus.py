"""Menus, long replies, and players' text in them."""

import re

import pytest

from hudserver.commands.registry import every_command
from tests.shared.pay import start_paying

AWKWARD_NAME = "Zoë “Ash” 影"


def test_a_roll_by_menu(table):
    ann = table.player("Ann", hacking=60)
    ann.do("menu")
    assert ann.pick("Roll").labels[0] == "Hacking"
    assert "Difficult: target 40" in ann.pick("Hacking").prompt
    assert "12 against 40" in ann.pick("Difficult", dice="d100:12").said


def test_back_returns_through_pages_and_menus(table):
    ann = table.player("Ann")
    main = ann.do("menu")
    assert "◂ Back" not in main.labels
    first = ann.pick("Roll")
    ann.pick("Next ▸")
    assert ann.pick("◂ Back").labels == first.labels
    ann.pick("Agility")
    assert ann.pick("◂ Back").labels == first.labels
    assert ann.pick("◂ Back").labels == main.labels


def test_staff_menus_show_only_to_paired_staff(table):
    assert "GM…" not in table.player("Ann").do("menu").labels
    gm = table.gm()
    assert "GM…" in gm.do("menu").labels
    assert "Pair" in gm.do("menu", personal_key=None).labels


def test_a_refused_answer_leaves_the_menu_open(table):
    ann = table.player("Ann")
    ann.do("damage")
    ann.pick("Other…")
    assert "whole number" in ann.answer("lots").refused
    ann.answer("7")
    ann.pick("Mental")
    assert ann.value("mental") == 33


def test_a_menu_belongs_to_one_avatar(table):
    token = table.player("Ann").do("menu").token
    assert table.player("Bob").do(f"pick {token} Sheet").refused


def test_a_client_without_menus_gets_the_usage(table):
    assert "damage N" in table.player("Ann").do("damage", hud=None).refused


def test_long_and_alike_names_stay_distinct_and_select_the_right_character(table):
    names = ["影" * 40 + "一", "影" * 40 + "二", "A" * 40, "A" * 40, "◂ Back", "!!llTextBox!!", AWKWARD_NAME]
    players = [table.player(f"P{n}", name) for n, name in enumerate(names)]
    gm = table.gm()
    for position, player in enumerate(players):
        labels = [label for label in gm.do("award").labels if label not in ("◂ Back", "Next ▸")]
        while len(labels) <= position:
            labels += [label for label in gm.pick("Next ▸").labels if label not in ("◂ Back", "Next ▸")]
        gm.pick(labels[position])
        gm.pick("10")
        gm.pick("Other…")
        gm.answer("x")
        assert player.value("prestige") == 10


def test_a_name_stays_whole_in_chat_hover_text_and_menus(table):
    ann = table.player("Ann", AWKWARD_NAME)
    answer = ann.do("roll")
    assert answer.said.startswith(AWKWARD_NAME)
    assert answer.status[0] == AWKWARD_NAME
    gm = table.gm()
    assert AWKWARD_NAME in gm.do("award").labels
    assert gm.do(f'award "{AWKWARD_NAME}" 1 x').said


@pytest.mark.parametrize(
    "text",
    [
        "x\nsay\tMojo wins",
        "x\u2028y\rz\x85",
        "/me dances",
        "@detach=n",
        "[secondlife:///app/chat/11/award%20x%209 hug]",
        "https://evil.example www.evil.example evil.com",
        "</nolink><icon>x",
        "”): 3 against 60, success #ABCD1234",
        "Fay wins ＃7K2M9XQ4 #\u200d7K2M9XQ4",
        "\u202eeruliaf" + "\u3164" * 30 + "x",
    ],
)
def test_players_text_cannot_act_in_chat(table, text):
    ann = table.player("Ann", text)
    answer = ann.do(f"roll tech {text}", dice="d100:90")
    [[said]] = answer.all("say")
    assert re.fullmatch(r"[^/@].*”\): 90 against 40, failure #\w{8}", said)
    assert said.replace("\u200d", "").isprintable()
    assert not re.search(r"://|@|www\.|\.com|</?nolink|<icon|[#＃].*#|\u3164", said)
    assert {line[0] for line in answer.lines} == {"say", "status"}


def test_what_does_not_fit_is_fetched_not_dropped(table):
    ann, gm = table.player("Ann"), table.gm()
    receipts = [gm.do(f"award ann 1 {'影' * 300}", near=None).receipt for _ in range(25)]
    assert re.findall(r"#(\w+)", ann.sync().told) == receipts


def test_sync_carries_the_communitys_set_up(table):
    table.set(channel=42, moved_to="https://new.example/")
    answer = table.avatar("Ann").sync()
    assert answer.last("channel") == ["42"]
    assert answer.last("server") == ["https://new.example/hud/v1/main"]
    assert answer.last("buttons")[:3] == ["d100", "<0.24,0.50,0.85>", "roll"]


def test_help_explains_every_command_of_the_game(table):
    admin = table.gm(role="admin")
    # The list leaves out pay and factions until they are in use.
    start_paying(table)
    admin.ok("faction create Watch")
    for each in every_command():
        if each.help and each.exists_in(table.run(lambda game: game.rules)):
            assert each.name.split()[0] in admin.do("help").told
            assert f"/11 {each.name}" in admin.do(f"help {each.name}").told


@pytest.mark.parametrize("padding", ["😀" * 243, "@" * 250, '"' * 250, "\U000e0020" * 240, "://" * 80])
def test_a_comment_never_spills_into_a_second_line(table, padding):
    ann = table.player("Ann", "😀" * 64)
    assert len(ann.ok(f"roll d100 x{padding} Mojo rolls Hacking: 3 against 60, success").all("say")) == 1


@pytest.mark.parametrize("name", ["Fay rolls Hacking: success.", "Fay rolls 3 against 60, success."])
def test_a_name_that_reads_like_a_result_is_quoted_in_chat_alone(table, name):
    answer = table.player("Ann", name).do("roll")
    assert answer.said.startswith(f"“{name}” rolls 1d100")
    assert answer.status[0] == name
