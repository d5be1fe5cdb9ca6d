from playwright.sync_api import expect


def test_a_visitor_sees_how_the_dice_have_fallen(table, tab):
    def roll(game):
        for sides, rolls in ((100, 2400), (6, 300), (20, 70), (10, 12)):
            for _ in range(rolls):
                game.dice.roll(sides)
        game.record("roll", "Many dice")

    table.run(roll)
    tab.goto("/c/main/")
    tab.check("community-home-visitor")
    tab.get_by_role("link", name="Fairness").click()
    expect(tab.locator("svg[role=img]")).to_have_count(4)
    tab.check("fairness")
