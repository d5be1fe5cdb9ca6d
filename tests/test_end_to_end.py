"""The shipped script, over a socket, to gunicorn and a real Redis."""

import re
import time

import pytest

from tests.processes import Service
from tests.region import PLATFORMS, Region

pytestmark = pytest.mark.slow

MAIN = "/api/v1/communities/main"


@pytest.mark.parametrize("platform", PLATFORMS, ids=lambda platform: platform.name)
def test_from_first_start_to_a_roll_an_award_and_a_restart(tmp_path, platform):
    with Service(tmp_path) as service:
        script = service.cli("hud").stdout
        region = Region(platform, unix_time=time.time)
        ann = region.avatar("Ann Resident", position=(128, 128, 20))
        gail = region.avatar("Gail Storm", position=(133, 128, 20))
        bystander = region.avatar("Bo Resident", position=(140, 128, 20))
        far_away = region.avatar("Far Resident", position=(200, 128, 20))
        anns_hud, gails_hud = ann.wear(script, boxes=6), gail.wear(script)

        started = region.now_seconds
        anns_hud.touch()
        ann.pick("Create")
        ann.pick("Hacker")
        ann.answer("Zoë “Ash” 影")
        assert region.now_seconds - started < 60
        assert anns_hud.hover_text == "Zoë “Ash” 影\nHealth 40/40\nMental 55/55\nPrestige 0"

        anns_hud.click("Tech")
        roll = re.fullmatch(r"Zoë “Ash” 影 rolls Tech: (\d+) against 35, .* #(\w+)", bystander.heard[-1])
        assert not far_away.heard

        code = re.search(r"Pairing code: (.+)", service.cli("role", "grant", "gail.storm", "gm").stdout)
        gails_hud.touch()
        gail.pick("Pair")
        gail.answer(code[1])
        gails_hud.touch()
        for label in ("GM…", "Award", "Zoë “Ash” 影", "20", "Played well"):
            gail.pick(label)
        assert anns_hud.hover_text.endswith("Prestige 20")

        gail.type(11, "award ann 5 typed")
        gail.pick("Yes")

        def check_the_record():
            [sheet] = service.api("GET", f"{MAIN}/characters?avatar={ann.key}")[1]["items"]
            assert sheet["values"]["prestige"] == 25
            assert service.api("GET", f"{MAIN}/events/{roll[2]}")[1]["die"] == int(roll[1])
            awards = service.api("GET", f"{MAIN}/events?kind=award")[1]["items"]
            assert [(each["actor"], each["reason"]) for each in awards] == [
                (gail.key, "typed"),
                (gail.key, "Played well"),
            ]

        check_the_record()
        service.restart()
        check_the_record()
        gail.type(11, "award ann 1 still paired")
        gail.pick("Yes")
        assert anns_hud.hover_text.endswith("Prestige 26")
