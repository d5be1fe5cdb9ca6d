"""What staff are shown about farming that the server cannot stop."""

from hudserver.features.charts.service import activity
from tests.features.pay.wearers import play
from tests.shared.battles import fighter, rout
from tests.shared.objects import Prop
from tests.shared.pay import start_paying
from tests.table import Table
from tests.visitor import Visitor
from tests.web.pages import C


def listed(table, **query):
    headers = {"Authorization": f"Bearer {table.server.admin_token}"}
    return table.client.get("/api/v1/communities/main/patterns", query_string=query, headers=headers).json


def texts(table, **query):
    return [each["text"] for each in listed(table, **query)["items"]]


def test_a_pair_that_keeps_fighting_is_on_the_hud_the_page_and_the_api(server):
    table = Table(server, "fsrpg")
    ann, alt, gm = fighter(table, "Ann", 5), fighter(table, "<i>{Alt}"), table.gm()
    rout(ann, alt)
    rout(ann, alt)
    assert "Nothing stands out" in gm.ok("patterns").told
    table.wait(1)
    receipt = rout(ann, alt).said[-8:]
    [found] = listed(table)["items"]
    assert (found["kind"], found["avatars"], found["count"]) == ("fights", [ann.key, alt.key], 3)
    assert (
        f"Ann and <i>{{Alt}} fought each other 3 times. Latest: #{receipt}" in gm.ok("patterns 7 days").told
    )
    page = Visitor(table, operator=True).get(f"{C}/charts").text
    assert "Ann and &lt;i&gt;{Alt} fought each other" in page and f"/events/{receipt}" in page
    table.wait(8 * 86400)
    assert not texts(table, days=7)
    assert "from 1 to 90" in gm.do("patterns 0").refused


def test_a_new_character_that_is_stripped_shows_at_once_and_so_does_the_go_between(table):
    pal, main = table.player("Pal"), table.player("Main")
    table.wait(30 * 86400)
    alt = table.avatar("Alt")
    alt.ok("create enforcer Mule")
    alt.ok("pay Pal 800")
    for _ in range(3):
        pal.ok("pay Main 250")
    assert texts(table) == [
        "Pal passed Main goods worth 750 Credits in 3 transfers, with little or nothing back",
        "Alt passed Pal goods worth 800 Credits in 1 transfer, with little or nothing back, "
        "from 1 character under a week old",
    ]
    assert listed(table)["items"][0]["avatars"] == [pal.key, main.key]


def test_fair_trades_and_undone_payments_are_no_pattern(table):
    ann, bo = table.player("Ann", items=["pistol"]), table.player("Bo")
    ann.ok("trade Bo pistol for 300 credits")
    bo.ok("accept")
    table.player("Cy")
    table.gm().ok(f"undo {ann.ok('pay Cy 500').receipt}")
    assert not texts(table)


def test_gifts_from_a_pool_count_as_transfers(table):
    alt, _ = table.player("Alt", pool=100), table.player("Ann")
    alt.ok("give Ann 100 thanks")
    assert "Alt passed Ann goods worth 100 Prestige" in texts(table)[0]


def test_a_lost_wager_counts_as_a_transfer(server):
    table = Table(server, "fsrpg")
    ann, alt = fighter(table, "Ann", 5), fighter(table, "Alt")
    table.gm().ok("grant Alt 90 money found")
    rout(ann, alt, '"revenge" wager nothing for 90')
    assert "Alt passed Ann goods worth 90 Dollars" in texts(table)[0]


def test_a_run_of_new_characters_shows(table):
    ann = table.avatar("Ann")
    for name in "ABC":
        ann.ok(f"create hacker {name}")
    assert texts(table) == ["Ann made 3 characters"]


def test_pay_that_is_always_earned_with_one_other_avatar_shows(table):
    start_paying(table, minutes=15)
    ann, alt = table.player("Ann"), table.player("Alt")
    play(table, 80, [ann, alt])
    assert "Ann was alone with Alt for 5 of 5 payments for roleplay" in texts(table)


def test_an_object_that_is_milked_shows(table):
    ann, crate = table.player("Ann"), Prop(table, "crate", cooldown="1s")
    for _ in range(50):
        table.wait(1)
        crate.use(ann)
    assert texts(table) == ["Ann gained from objects 50 times"]


def test_staff_are_told_when_old_events_were_left_out(table, monkeypatch):
    monkeypatch.setattr(activity, "MOST_EVENTS_READ", 3)
    ann, _ = table.player("Ann"), table.player("Bo")
    for _ in range(5):
        table.wait(1)
        ann.ok("pay Bo 1")
    assert (listed(table)["cut"], listed(table)["items"][0]["count"]) == (True, 3)
    assert "left out" in table.gm().ok("patterns").told
