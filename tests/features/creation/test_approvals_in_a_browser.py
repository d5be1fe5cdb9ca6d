from playwright.sync_api import expect

from tests.web.pages import C, applicant


def test_a_gm_approves_one_character_and_sends_another_back(table, tab):
    ann, bo = applicant(table, "Ann", "Mojo"), applicant(table, "Bo", "Rook <b>Vane</b>")
    tab.sign_in(table.gm())
    tab.goto(f"{C}/approvals")
    tab.check("approvals")
    tab.get_by_role("button", name="Approve Mojo").click()
    expect(tab.get_by_role("status")).to_contain_text("Gail approves Mojo")
    tab.get_by_label("note for the player").fill("Too strong")
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("No character is waiting")).to_be_visible()
    assert ann.sheet.character.status == "active"
    assert "Too strong" in bo.sync().told
