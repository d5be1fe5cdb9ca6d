import pytest

from hudserver.services.sheets import roster


@pytest.fixture
def gm(table):
    return table.gm()


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "award Ann 1 000 raid",
            "award Ann 1\u202f500 raid",
            "award Ann 1, 000 raid",
            "award Ann 2 thousand raid",
        ),
        *(
            "award near 1 000 raid",
            "heal Ann 1 000",
            "grant Ann 1 000 credits raid",
            "adjust Ann credits +1 000 raid",
        ),
    ],
)
def test_an_amount_with_a_space_in_it_is_refused(table, gm, typed):
    table.player("Ann")
    assert "one number" in gm.do(typed).refused


@pytest.mark.parametrize("rest", ["5 3rd raid", "5 20 kills", '5 "100 kills"'])
def test_a_reason_may_still_start_with_a_number(table, gm, rest):
    ann = table.player("Ann", prestige=0)
    gm.ok(f"award Ann {rest}")
    assert ann.value("prestige") == 5


@pytest.mark.parametrize(
    "link",
    [
        "secondlife:///app/agent/{}/mention",
        "SecondLife:///app/agent/{}/about",
        "[secondlife:///app/agent/{}/inspect Ann of Green]",
        "hop://grid.example:8002/app/agent/{}/about",
        "https://world.secondlife.com/resident/{}",
        "@ann",
    ],
)
def test_a_link_means_its_avatar_wherever_one_is_named(table, gm, link):
    ann, bob = table.player("Ann", "Mojo", prestige=0), table.player("Bob")
    who = link.format(ann.key)
    gm.ok(f"award {who} 5 raid")
    assert ann.value("prestige") == 5
    assert "Mojo" in bob.ok(f"rolloff {who}").told
    assert "Ann" in gm.ok(f"suspend {who} 1h spam").text


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("O’Neil", "O'Neil"),
        ("O'Neil", "o’neil"),
        ("O´Neil", "ONeil"),
        ("Kaʼe", "Ka`e"),
        ("★ Luna ★", "luna"),
        ("~*Luna Rey*~", "Luna R"),
        ("꧁彡Luna彡꧂", "Luna"),
        ("Zoë “Ash” 影", "Zoe Ash"),
        ("Dr. Vex", "dr vex"),
        ("❤️ Юля", "юля"),
    ],
)
def test_a_name_is_found_with_any_apostrophe_and_without_ornaments(table, gm, name, typed):
    ann = table.player("Ann", name, prestige=0)
    gm.ok(f"award {typed} 5 raid")
    assert ann.value("prestige") == 5
    assert table.run(lambda game: [each.avatar for each in roster.search(game, text=typed)[0]]) == [ann.key]


def test_a_whole_name_comes_before_the_start_of_another(table, gm):
    neil, neill = table.player("Ann", "O’Neil", prestige=0), table.player("Bob", "O'Neill", prestige=0)
    gm.ok("award O'Neil 5 raid")
    assert (neil.value("prestige"), neill.value("prestige")) == (5, 0)


def test_names_that_differ_only_in_ornaments_are_told_apart_by_them(table, gm):
    star, _ = table.player("Ann", "★Luna★", prestige=0), table.player("Bob", "~Luna~")
    refused = gm.do("award Luna 5 raid").refused
    assert "★Luna★ (Ann" in refused and "~Luna~ (Bob" in refused
    gm.ok("award ★Luna★ 5 raid")
    gm.ok("award ★Lu 5 raid")
    assert star.value("prestige") == 10


@pytest.mark.parametrize("typed", ["award Vesper 5 raid", "rolloff vesper", "suspend Vesper 1h spam"])
def test_a_username_that_is_also_another_players_character_is_refused_with_both(table, gm, typed):
    first, second = table.player("Vesper", "Mojo", prestige=0), table.player("Bob", "Vesper", prestige=0)
    refused = gm.do(typed).refused
    assert "who plays Mojo (type ＠vesper)" in refused
    assert "Bob" in refused and roster.reference(second.sheet) in refused
    gm.ok("award ＠vesper 1 raid")
    gm.ok(f"award {roster.reference(second.sheet)} 2 raid")
    assert (first.value("prestige"), second.value("prestige")) == (1, 2)


def test_each_recipient_of_a_group_award_sees_the_gm_the_amount_and_the_reason(table, gm):
    players = [table.player("Ann"), table.player("Bob")]
    gm.ok("award near 25 the riot")
    for player in players:
        history = player.ok("history").told
        assert [part for part in ("Gail", "25", "the riot") if part not in history] == []


def test_a_prompt_too_long_for_a_dialog_is_paged_between_characters(table, gm):
    ann = table.player("Ann", "影" * 60)
    gm.ok(f"call Ann 1d20 {'光' * 140}")
    pages = [ann.sync()]
    while "Accept" not in pages[-1].labels:
        pages.append(ann.pick("Next ▸"))
    assert len(pages) > 1
    assert sum(page.prompt.count("光") for page in pages) == 140
    assert ann.pick("Accept", dice="d20:7").receipt
