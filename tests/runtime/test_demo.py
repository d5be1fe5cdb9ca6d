import hashlib
import signal
import time

import pytest

from hudserver.runtime.demo_script import offered_script
from hudserver.services.hosting.samples import SAMPLES
from tests.processes import Service, running_processes

pytestmark = pytest.mark.slow


def roll(service, secret):
    avatar = SAMPLES[0].key
    body = f"avatar={avatar}&id=a1b2c3d4&time={int(time.time())}&cmd=roll%20tech"
    inner = hashlib.sha256(f"{secret}|{body}".encode()).hexdigest()
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "X-SecondLife-Owner-Key": avatar,
        "X-Hud-Signature": hashlib.sha256(f"{secret}:{inner}".encode()).hexdigest(),
    }
    return service.request("POST", "/hud/v1/main", body, headers)


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_the_demo_plays_without_redis_and_keeps_nothing(tmp_path, signal_number):
    demo = Service(tmp_path, "demo")
    demo.env["PATH"] = str(tmp_path)
    with demo:
        assert "nothing is kept" in demo.output
        assert len(demo.api("GET", "/api/v1/communities/main/characters")[1]["items"]) == len(SAMPLES)
        assert demo.request("GET", "/c/main/practice")[0] == 200
        status, reply = roll(demo, demo.hud_secret())
        assert (status, SAMPLES[0].character in reply.decode()) == (200, True)
        (worker,) = demo.worker_pids()
        assert demo.stop(signal_number) == 0
    assert worker not in running_processes()
    assert offered_script(demo.port) is None
    assert not demo.data_dir.exists()
    assert "Traceback" not in demo.output
