import pytest

from hudserver.features.pay.service.plan import plan_of
from hudserver.rules.loading import shipped_ids
from tests.api.calls import C as CLUB
from tests.api.calls import fault
from tests.features.pay.wearers import gathering, play, send, stipend
from tests.shared.pay import start_paying
from tests.table import Table
from tests.visitor import Visitor
from tests.web.pages import C, words


def test_a_community_with_pay_off_sees_none_of_it(table):
    ann = table.player("Ann")
    assert f'href="{C}/pay"' not in Visitor(table, ann).get(f"{C}/").text
    assert "Earnings" not in ann.do("menu more").labels
    assert "are off here" in ann.do("earnings").refused
    table.set(pay=True)
    assert f'href="{C}/pay"' in Visitor(table, ann).get(f"{C}/").text
    assert "Earnings" in ann.do("menu more").labels


def test_an_admin_sets_it_up_on_the_pages_and_a_player_sees_their_week(table):
    table.set(pay=True)
    ann, admin = table.player("Ann"), Visitor(table, table.gm(role="admin"))
    rates = {"regions": "Test Region\r\n docks ,Docks\r\n", "amount": " 10 "}
    assert "Give a weekly cap" in words(admin.post(f"{C}/pay/rates", **rates))
    admin.post(f"{C}/pay/rates", **rates, weekly_cap="1,000")
    assert table.run(plan_of).rates.regions == ["Test Region", "Docks"]
    admin.post(f"{C}/pay/stipend", name="Dole", amount="50", value="credits")
    event = {"title": "Fair", "starts": "sat 8pm", "region": "Docks", "award": "5", "weekly": "yes"}
    assert "three numbers" in words(admin.post(f"{C}/pay/schedule", **event, position="the bar"))
    admin.post(f"{C}/pay/schedule", **event, position="<12.4, 30, 22>")
    play(table, 0, [ann])
    page = words(Visitor(table, ann).get(f"{C}/pay"))
    assert "Earned this week: 50 Credits from stipends" in page
    assert "10 Prestige for every 60 minutes, up to 1,000 a week" in page
    assert "Sat 16 Jan, 20:00 PST and every week, for 2 hours, in Docks (12, 30, 22)" in page
    assert "Set the rates" not in page


def test_an_admin_adds_the_region_that_they_stand_in(table):
    table.set(pay=True)
    ada = table.gm(role="admin")
    assert "Regions: Old (Town)" in send(ada, "payroll add", region="Old (Town)").told
    assert "already" in send(ada, "payroll add", region="old (town)").refused
    assert "Regions: none" in send(ada, "payroll remove", region="Old (Town)").told


def test_the_api_sets_it_up(api):
    event = {"title": "Fair", "starts": "2027-01-16T20:00", "region": "Docks"}
    assert "are off here" in api.post(f"{CLUB}/pay/schedule", json=event).json["message"]
    api.patch(f"{CLUB}/settings", json={"pay": True})
    assert fault(api.patch(f"{CLUB}/pay/rates", json={"amount": 5}))[1] == "regions"
    assert fault(api.patch(f"{CLUB}/pay/rates", json={"minutes": 1}))[1] == "minutes"
    assert api.patch(f"{CLUB}/pay/rates", json={"others": 2}).json["others"] == 2
    assert api.put(f"{CLUB}/pay/stipends/Dole", json={"amount": 5}).json["amount"] == "5"
    assert [each["name"] for each in api.get(f"{CLUB}/pay/stipends").json["items"]] == ["Dole"]
    made = api.post(f"{CLUB}/pay/schedule", json=event).json
    assert made["next_start"] == 1_800_158_400
    changed = api.patch(f"{CLUB}/pay/schedule/{made['id']}", json={"award": 3}).json
    assert api.get(f"{CLUB}/pay/schedule").json["items"] == [changed] == [made | {"award": 3}]
    assert api.delete(f"{CLUB}/pay/schedule/{made['id']}").status_code == 204
    assert api.get(f"{CLUB}/pay/schedule").json["items"] == []


@pytest.mark.parametrize("game", shipped_ids())
def test_every_game_can_show_the_forms(server, game):
    table = Table(server, game, pay=True)
    admin = Visitor(table, table.gm("Ada", "Ace", role="admin"))
    for page in ("", "/rates", "/stipend", "/schedule"):
        assert admin.get(f"{C}/pay{page}").status_code == 200


def test_the_pages_fit_a_phone_and_a_desktop(table, tab):
    start_paying(table, post_amount=1)
    stipend(table, "Wage", "100 + 50 * rank", value="credits", faction="agis")
    gathering(table, place="the old docks", weekly=True)
    tab.sign_in(table.gm("Ada", "Ace", role="admin"))
    for page in ("", "/rates", "/stipend", "/schedule"):
        tab.goto(f"{C}/pay{page}")
        tab.check(f"pay{page.replace('/', '-')}")
