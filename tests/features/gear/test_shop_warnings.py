def test_a_typed_purchase_shows_its_price_first(table):
    ann = table.player("Ann")
    assert "Buy Pistol for 300 Credits?" in ann.ok("buy pistol", via="chat").prompt
    assert "1,200 Credits left" in ann.pick("Yes").told


def test_the_shop_warns_of_an_item_that_the_buyer_cannot_use(table):
    ann, warning = table.player("Ann", strength=10), "Shotgun needs Strength 15, and Ann has 10"
    assert warning in ann.ok("buy shotgun", via="chat").prompt
    assert warning in ann.ok("shop shotgun").prompt
    bought = ann.pick("Buy")
    assert (warning in bought.told, bought.labels) == (True, [])
