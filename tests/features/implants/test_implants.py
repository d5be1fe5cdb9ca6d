from tests.shared.gear import click


def test_an_implant_is_sold_by_menus_and_the_approval_is_checked_again(table):
    ann, doc, gm = table.player("Ann", nano_packs=1), table.player("Doc"), table.gm()
    gm.do("menu")
    click(gm, "GM…", "Rewards…", "Gear", "Add seller", "Doc", "All")
    doc.do("menu")
    click(doc, "Gear…", "Install", "Ann", "Second Heart", "50")
    gm.ok("seller revoke Doc second heart")
    assert "not approved" in ann.do("accept").refused
    gm.ok("seller approve Doc second heart")
    ann.ok("accept")
    assert (ann.value("health"), ann.value("health_max"), ann.value("credits")) == (40, 50, 450)
    assert doc.value("credits") == 1550
