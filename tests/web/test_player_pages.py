import html
import re

import pytest

from tests.table import Table
from tests.visitor import Visitor


def page_of(player):
    return f"/c/{player.table.community}/characters/{player.sheet.id}"


def test_a_sheet_is_private_until_its_player_shares_it(table):
    ann, bob = table.player("Ann"), table.player("Bob")
    readers = [Visitor(table, ann), Visitor(table, table.gm()), Visitor(table, bob), Visitor(table)]

    def readable():
        return [each.get(page_of(ann)).status_code == 200 for each in readers], not bob.do(
            "sheet ann"
        ).refused

    assert readable() == ([True, True, False, False], False)
    ann.ok("character share players")
    assert readable() == ([True, True, True, False], True)
    readers[0].post(f"{page_of(ann)}/share", audience="anyone")
    assert readable() == ([True, True, True, True], True)
    assert [each.post(f"{page_of(ann)}/share", audience="private").status_code for each in readers[1:]] == [
        403
    ] * 3
    assert readers[0].post(f"{page_of(ann)}/share", audience="all").status_code == 422
    ann.ok("character share private")
    assert readable() == ([True, True, False, False], False)


def test_a_private_sheet_answers_like_a_missing_one(table):
    stranger, path = Visitor(table), page_of(table.player("Ann"))
    private, missing = stranger.get(path), stranger.get("/c/main/characters/0000000000")
    assert (private.status_code, private.text) == (404, missing.text)
    assert stranger.post(f"{path}/share", audience="anyone").status_code == 404


def test_history_is_paged_and_others_see_only_what_was_public(table):
    ann = table.player("Ann", "<b>Mojo</b>")
    rolls = [ann.ok("roll hacking").receipt for _ in range(25)]
    private = ann.ok("character share anyone").receipt
    stranger = Visitor(table)
    first = stranger.get(page_of(ann)).text
    second = stranger.get(html.unescape(re.search('rel="next" href="(.+?)#', first)[1])).text
    assert re.findall(r"/r/(\w+)", first + second) == rolls[::-1]
    assert private not in first
    assert "<b>Mojo" not in first
    assert private in Visitor(table, ann).get(page_of(ann)).text
    for before in ("x", "-1", "9" * 40):
        assert stranger.get(page_of(ann), before=before).status_code == 200


def test_a_receipt_is_found_from_its_code_or_its_line_but_a_hidden_one_only_by_its_player_and_staff(table):
    ann = table.player("Ann")
    roll, private = ann.ok("roll hacking"), ann.ok("character share players").receipt
    for typed in (roll.receipt, f" #{roll.receipt.upper()} ", roll.said):
        assert Visitor(table).get("/c/main/r", receipt=typed).request.path == f"/c/main/r/{roll.receipt}"
    for reader in (Visitor(table, ann), Visitor(table, operator=True)):
        assert "This is not public" in reader.get("/c/main/r", receipt=private).text
    for reader in (Visitor(table), Visitor(table, table.player("Bo"))):
        assert reader.get(f"/c/main/r/{private}").status_code == 404
        assert reader.get("/c/main/r", receipt=private).status_code == 404


@pytest.mark.parametrize("game", ["insilico", "fsrpg", "cyno"])
def test_every_preset_has_a_home_and_a_sheet(server, game):
    table = Table(server, game)
    for preset in table.run(lambda game: list(game.rules.spec.presets)):
        player = table.avatar(preset)
        player.ok(f"create {preset} Mojo")
        visitor = Visitor(table, player)
        assert page_of(player) in visitor.get("/c/main/").text
        assert "<meter" in visitor.get(page_of(player)).text


def test_a_receipt_says_when_it_has_been_undone(table):
    table.player("Ann")
    gm = table.gm()
    award = gm.ok("award ann 5 for the test").receipt
    assert "undone" not in Visitor(table).get(f"/c/main/r/{award}").text
    undo = gm.ok(f"undo {award} a slip").receipt
    assert f"#{undo}" in Visitor(table).get(f"/c/main/r/{award}").text
