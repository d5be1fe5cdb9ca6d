from tests.shared import fsrpg

table = fsrpg.table


def test_a_long_profile_is_read_a_page_at_a_time(table):
    ann = table.player("Ann")
    for number in range(11):
        ann.ok(f"profile add chapter {number}")
    assert "chapter 10" not in ann.ok("profile").told
    assert "Note 11" in ann.pick("Read on").told
