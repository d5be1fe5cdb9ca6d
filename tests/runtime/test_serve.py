"""`hudserver serve` as real processes, on its private Redis."""

import os
import re
import signal
import socket
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
import redis

from hudserver.config import Config
from hudserver.runtime.opening import open_server
from tests.processes import Service, ThrowawayRedis, running_processes, wait_until, wait_until_gone

pytestmark = pytest.mark.slow

AVATAR = "11111111-1111-4111-8111-111111111111"
CHARACTERS = "/api/v1/communities/main/characters"


def add_character(service, name):
    assert service.api("POST", CHARACTERS, {"avatar": AVATAR, "name": name, "values": {}})[0] == 201


def character_names(service):
    status, page = service.api("GET", CHARACTERS)
    assert status == 200
    return [sheet["name"] for sheet in page["items"]]


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("serve")) as service:
        add_character(service, "Ash")
        yield service


def test_the_first_start_shows_a_working_token_and_the_next_step(service):
    assert service.output.count(service.admin_token) == 1
    assert "hudserver hud" in service.output
    assert "/c/main/setup" in service.output
    assert character_names(service) == ["Ash"]


def test_the_start_gives_the_public_address_and_no_keys_to_press_without_a_terminal(tmp_path):
    with Service(tmp_path, workers=1, public_url="https://hud.example.org", metrics_token="short") as service:
        assert re.findall(r"\S+/(?:sign-in|setup)", service.output) == [
            "https://hud.example.org/sign-in",
            "https://hud.example.org/c/main/setup",
        ]
        assert "Ctrl-C" not in service.output
        assert "HUDSERVER_METRICS_TOKEN is short" in service.output


def test_in_a_terminal_the_start_says_how_to_stop(tmp_path):
    keyboard, terminal = os.openpty()
    service = Service(tmp_path, workers=1).launch(stdin=terminal)
    try:
        assert "Ctrl-C stops it." in service.wait_until_ready().output
    finally:
        service.stop()
        os.close(keyboard)
        os.close(terminal)


def test_the_private_redis_is_durable_and_has_no_port(service):
    with redis.Redis.from_url(f"unix://{quote(str(service.data_dir))}/redis/redis.sock") as client:
        settings = client.config_get("*")
    wanted = {"port": "0", "appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
    assert {name: settings[name] for name in wanted} == wanted


def test_no_other_user_can_read_the_data(service):
    paths = [service.data_dir, *service.data_dir.rglob("*")]
    assert any("appendonly" in path.name for path in paths)
    assert [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_a_killed_redis_comes_back_with_its_data(service):
    first = service.redis_pid()
    os.kill(first, signal.SIGKILL)
    wait_until(lambda: service.redis_pid() not in (None, first) and service.is_healthy())
    # A worker can still be holding a connection to the dead one, for a fraction of a second.
    wait_until(lambda: all(service.api("GET", CHARACTERS)[0] == 200 for _ in range(10)))
    assert wait_until(lambda: service.api("GET", CHARACTERS)[1].get("items"))[0]["name"] == "Ash"


def test_a_killed_gunicorn_comes_back(service):
    workers = wait_until(service.worker_pids)
    os.kill(service.descendants()[workers[0]][0], signal.SIGKILL)
    wait_until_gone(workers)
    assert character_names(service) == ["Ash"]


def test_a_second_server_on_the_same_folder_is_turned_away(service, tmp_path):
    second = Service(tmp_path, data_dir=service.data_dir).cli("serve", check=False)
    assert second.returncode == 1
    assert f"Another hudserver is already running on {service.data_dir}" in second.stderr
    assert service.is_healthy()


def test_a_busy_port_is_named_before_a_token_is_made(service, tmp_path):
    second = Service(tmp_path, port=service.port)
    result = second.cli("serve", check=False)
    assert result.returncode == 1
    assert f"Port {service.port} is already in use" in result.stderr
    assert not second.data_dir.exists()


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGINT])
def test_a_stop_signal_ends_everything_even_with_a_stalled_client(tmp_path, signal_number):
    with Service(tmp_path) as service, socket.create_connection(("127.0.0.1", service.port)) as stalled:
        stalled.sendall(b"POST /hud/v1/main HTTP/1.1\r\n")
        started = service.descendants()
        assert service.stop(signal_number) == 0
    assert not set(started) & set(running_processes())
    assert "Traceback" not in service.output


def test_killing_the_main_process_leaves_nothing_behind_and_loses_nothing(tmp_path):
    with Service(tmp_path, data_dir=tmp_path / ("a long name #é%20" * 9)) as service:
        add_character(service, "Ash")
        started = service.descendants()
        service.kill()
        service.start()
        wait_until_gone(started)
        assert character_names(service) == ["Ash"]
        assert "Admin token" not in service.output
        assert service.hud_secret()


def test_a_redis_that_outlived_its_server_is_replaced_not_doubled(tmp_path):
    with Service(tmp_path) as service:
        add_character(service, "Ash")
        orphan = service.redis_pid()
        family = service.descendants()
        watchdog = next(pid for pid, (_, line) in family.items() if line.endswith(f"watchdog {orphan}"))
        os.kill(watchdog, signal.SIGKILL)
        service.kill()
        assert orphan in running_processes()
        service.start()
        assert orphan not in running_processes()
        assert character_names(service) == ["Ash"]


def test_a_server_waits_for_a_command_that_has_the_store(tmp_path):
    service = Service(tmp_path)
    with open_server(Config(data_dir=service.data_dir)) as server:
        service.launch()
        wait_until(lambda: "Waiting for another hudserver command" in service.output)
        server.store.ping()
    service.wait_until_ready()
    assert service.stop() == 0


def test_with_a_redis_url_and_a_token_nothing_is_started_or_shown(tmp_path):
    with (
        ThrowawayRedis() as external,
        Service(tmp_path, redis_url=external.url, admin_token="my-own-token") as service,
    ):
        assert character_names(service) == []
        assert service.redis_pid() is None
        assert not service.data_dir.exists()
        assert "Admin token" not in service.output
        assert "my-own-token" not in service.output

        external.stop()
        assert not service.is_healthy()
        external.start()
        assert service.is_healthy()


def test_a_redis_url_that_does_not_answer_is_named(tmp_path):
    result = Service(tmp_path, redis_url=f"unix://{tmp_path}/absent.sock").cli("serve", check=False)
    assert result.returncode == 1
    assert result.stderr.startswith("Error: The Redis in HUDSERVER_REDIS_URL cannot be used")


def test_a_missing_redis_gets_this_systems_install_command(tmp_path):
    (tmp_path / "brew").symlink_to(sys.executable)
    service = Service(tmp_path)
    service.env["PATH"] = str(tmp_path)
    result = service.cli("serve", check=False)
    assert result.returncode == 1
    assert "    brew install redis\n" in result.stderr


def test_damaged_data_stops_the_start_and_is_left_as_it_was(tmp_path):
    service = Service(tmp_path)
    service.cli("hud")
    journal = next(service.data_dir.rglob("*.aof"))
    journal.write_bytes(b"not a journal\r\n" * 5)
    result = service.cli("serve", check=False)
    assert result.returncode == 1
    assert "Redis could not start" in result.stderr
    assert journal.read_bytes() == b"not a journal\r\n" * 5


def test_commands_before_the_first_start_share_one_store_with_it(tmp_path):
    service = Service(tmp_path)
    with ThreadPoolExecutor() as pool:
        (secret,) = set(pool.map(service.hud_secret, ["main"] * 3))
    with service:
        assert "Admin token" in service.output
        assert service.hud_secret() == secret
        new_token = service.cli("token", "reset").stdout.split()[-1]
        assert service.api("GET", CHARACTERS)[0] == 401
        service.admin_token = new_token
        assert character_names(service) == []


def test_the_token_is_shown_even_if_the_first_start_then_fails(tmp_path):
    service = Service(tmp_path)
    service.env["PYTHONPATH"] = str(tmp_path)
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\nif 'hudserver.runtime.web_server' in sys.orig_argv: os._exit(1)"
    )
    failed = service.cli("serve", check=False)
    assert (failed.returncode, "The web server could not start" in failed.stderr) == (1, True)
    service.admin_token = re.search(r"Admin token: (\S+)", failed.stdout)[1]
    del service.env["PYTHONPATH"]
    with service:
        assert "Admin token" not in service.output
        assert character_names(service) == []
