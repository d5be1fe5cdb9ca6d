import pytest

from hudserver.errors import Refusal
from hudserver.features.pay.service import schedule
from hudserver.features.pay.service.times import read_time
from tests.features.pay.wearers import gathering, play, send
from tests.shared.pay import start_paying


@pytest.fixture
def ann(table):
    start_paying(table, amount=0)
    return table.player("Ann", prestige=0)


def test_an_event_is_announced_when_made_an_hour_before_and_as_it_starts(table, ann):
    visitor = table.avatar("Vic")
    gathering(table, place="the docks")
    told = play(table, 130, idle=[ann, visitor], region="Elsewhere")
    for each in told.values():
        assert [each.count(words) for words in ("Coming up", "starts soon", "is on until")] == [1, 1, 1]
    assert "Fri 15 Jan, 14:00 PST, for 1 hour, at 'the docks' in Test Region" in told[ann]
    assert len(table.events(kind="announcement")) == 3
    table.run(lambda game: schedule.cancel(game, "market"))
    assert "is cancelled" in ann.sync().told


def test_those_who_stay_at_the_place_are_paid_once_even_if_it_is_moved(table, ann):
    far, alt = table.player("Far"), table.player("Alt")
    gathering(table, starts="12:00", position=[100, 100, 20])
    for _ in range(15):
        play(table, 0, [ann], [alt])
        play(table, 0, [far], at=(200, 100, 20))
        table.wait(120)
    assert ann.value("prestige") == 0
    play(table, 0, [ann], [alt])
    play(table, 0, [far], at=(200, 100, 20))
    assert ann.value("prestige") == 7
    table.run(lambda game: schedule.change(game, "Market", {"starts": "12:40"}))
    play(table, 50, [ann])
    assert len(table.events(kind="pay")) == 1


def test_a_weekly_event_pays_each_week_and_keeps_its_hour_when_the_clocks_change(table, ann):
    gathering(table, starts="12:00", weekly=True, stay_minutes=4)
    for _ in range(2):
        play(table, 10, [ann])
        table.wait(7 * 86400 - 600)
    assert ann.value("prestige") == 14
    table.wait(45 * 86400)
    assert "Fri 19 Mar, 12:00 PDT and every week" in ann.ok("events").told


def test_events_have_a_weekly_cap(table, ann):
    start_paying(table, amount=0, event_weekly_cap=10)
    for title in "ABC":
        gathering(table, title=title, starts="12:00", stay_minutes=4)
    assert "this week's cap" in play(table, 6, [ann])[ann]
    assert ann.value("prestige") == 10


def test_a_gm_schedules_by_menu_within_their_caps_and_is_not_paid_for_it(table, ann):
    gm = table.gm("Gail", "Gale")
    table.set(award_cap=5)
    assert "at most 5" in send(gm, "event add friday 8 pm 60 10 once here Fair").refused
    send(gm, "event add")
    for answer in ("Today 12:00", "30", "5", "Once", "Around here", "Night market"):
        done = send(gm, f"pick {gm.menu.token} {answer}")
    assert "“Night market”: Fri 15 Jan, 12:00 PST, for 30 minutes, in Test Region (100, 100, 20)" in done.told
    play(table, 16, [ann, gm])
    assert [each.characters for each in table.events(kind="pay")] == [[ann.sheet.id]]
    gm.ok("event cancel night market")
    assert "cancels" in gm.pick("Yes").told
    table.set(daily_award_cap=50)
    assert "ask an admin" in send(gm, "event add 20:00 60 5 weekly region Fair").refused


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2027-01-20T09:05:00", "2027-01-20 09:05"),
        ("2027/1/20, 9.05 P.M.", "2027-01-20 21:05"),
        ("  Friday at 8PM", "2027-01-15 20:00"),
        ("fri 11am", "2027-01-22 11:00"),
        ("tomorrow 12am", "2027-01-16 00:00"),
        ("09:00", "2027-01-16 09:00"),
    ],
)
def test_times_are_read_as_people_write_them(table, typed, meant):
    assert table.run(lambda game: read_time(game, typed)) == meant


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        *(({"starts": each}, "not a day") for each in ("friday 8", "13pm", "2027-02-30 10:00", "soon 8pm")),
        ({"starts": "2027-03-14 02:30"}, "clocks skip"),
        ({"starts": "2027-01-14 10:00"}, "over already"),
        ({"starts": "2999-01-14 10:00"}, "days ahead"),
        ({"position": [1, 2]}, "three numbers"),
        ({"stay_minutes": 61}, "lasts only"),
    ],
)
def test_a_bad_event_is_refused_with_its_cause(table, ann, terms, words):
    with pytest.raises(Refusal, match=words):
        gathering(table, **terms)


def test_a_weekly_event_that_stops_repeating_still_pays_for_its_last_week(table, ann):
    gathering(table, starts="12:00", weekly=True, stay_minutes=4)
    play(table, 10, [ann])
    table.wait(86400)
    table.run(lambda game: schedule.change(game, "Market", {"weekly": False, "starts": "friday 12:00"}))
    table.wait(6 * 86400 - 600)
    play(table, 20, [ann])
    assert ann.value("prestige") == 14
