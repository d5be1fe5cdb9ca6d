"""A dossier keeps its paragraphs."""

from tests.visitor import Visitor
from tests.web.pages import C


def test_the_builder_keeps_paragraphs_in_a_dossier_but_not_in_a_name(table):
    ann = table.player("Ann")
    visitor = Visitor(table, ann)
    visitor.post(
        f"{C}/build", **{"name.name": "Mo\r\nJo", "dossier.dossier": "Born.\r\n\r\n\r\nLeft.  Came back."}
    )
    page = visitor.get(f"{C}/build").text
    assert "Born.\n\nLeft. Came back.</textarea>" in page
    assert 'value="Mo Jo"' in page


def test_adding_to_a_dossier_keeps_its_paragraphs_on_the_page(table):
    ann = table.player("Ann")

    def write(game):
        sheet = game.sheet_of(ann.key)
        sheet.character.profile["dossier"] = "Born.\n\nLeft."
        game.record("profile", "written", about=[sheet])

    table.run(write)
    ann.ok("dossier add Came back.")
    page = Visitor(table, ann).get(f"{C}/characters/{ann.sheet.id}").text
    assert '>Born.</p><p dir="auto">Left. Came back.</p>' in page
