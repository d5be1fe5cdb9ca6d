"""The commands, run in this process against a real Redis."""

import re
from importlib.metadata import version

import pytest
from click.testing import CliRunner

from hudserver.app import SystemDice, build_server, connect
from hudserver.cli import main
from hudserver.config import Config
from hudserver.services import avatars
from hudserver.services.access import api_tokens, operator, roles
from hudserver.services.actor import Actor
from tests.processes import ThrowawayRedis, free_port

BO = "22222222-2222-4222-8222-222222222222"


@pytest.fixture
def store():
    with ThrowawayRedis() as store:
        yield store


@pytest.fixture
def server(store):
    with connect(store.url) as client:
        yield build_server(Config(), client)


@pytest.fixture
def run(store):
    def run(line, status=0, **settings):
        settings = {"redis_url": store.url, "port": str(free_port()), **settings}
        env = {f"HUDSERVER_{name.upper()}": value for name, value in settings.items()}
        result = CliRunner().invoke(main, line, env=env, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


def table(result):
    return [re.split(" {2,}", line) for line in result.stdout.splitlines()]


def pair(server, result):
    code = re.search(r"Pairing code: (\S+)", result.stdout)[1]
    return server.run("main", Actor(BO), lambda game: roles.pair(game, code))


def test_the_version_is_the_packages(run):
    assert run("--version").stdout == f"hudserver {version('hudserver')}\n"


def test_a_bad_setting_is_one_line_that_names_it(run):
    assert run("hud", 1, port="x").stderr == "Error: HUDSERVER_PORT must be a whole number from 1 to 65535.\n"


def test_hud_prints_the_script_alone_and_warns_beside_it(run):
    local = run("hud")
    assert "cannot reach" in local.stderr
    assert "cannot reach http" not in local.stdout
    public = run("hud", public_url="https://hud.example.org/")
    assert public.stderr == ""
    assert 'string SERVER_URL = "https://hud.example.org/hud/v1/main";' in public.stdout


def test_the_gates_hud_holds_no_secret_and_is_the_default_once_the_secret_is_off(run):
    blank = 'string HUD_SECRET = "";'
    assert blank not in run("hud").stdout
    assert blank in run("hud --gate").stdout
    run("community set shared_secret=no")
    assert blank in run("hud").stdout


def test_gate_and_attacher_print_scripts_that_are_ready_to_paste(run):
    first, second = run("gate").stdout, run("gate --attach --group-only").stdout
    assert '/object/v1/main";' in first and "= TRUE;" not in first.partition("ARRIVAL_METRES")[0]
    assert "ATTACH = TRUE;" in second and "GROUP_ONLY = TRUE;" in second
    assert len({*re.findall('GATE_KEY = "([0-9a-f]{64})"', first + second)}) == 2
    assert "Experience" not in run("attacher").stdout
    assert "llRequestExperiencePermissions" in run("attacher --experience").stdout


def test_each_community_has_its_own_script_however_it_is_named(run):
    run("community create Neon --ruleset Insilico")
    scripts = [run(line, port="1").stdout for line in ("hud neon", "HUD --community NEON", "hud")]
    secrets = [re.search('HUD_SECRET = "(.+)"', script)[1] for script in scripts]
    assert secrets[0] == secrets[1] != secrets[2]
    assert table(run("community list"))[1:] == [["main", "insilico"], ["neon", "insilico"]]


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("hud nowhere", 1, "no community called nowhere. Choose main"),
        ("hud a --community b", 2, "Name one community"),
        ("community create main", 1, "already a community called main"),
        ("community create 'a b'", 1, "letters, digits"),
        ("community create neon --ruleset chess", 1, "insilico"),
        ("community set channel=7 chanel=8", 1, "chanel"),
        ("community set channel=seven", 1, "channel"),
        ("community set staff_favour_self=maybe", 1, "staff_favour_self"),
        ("community set channel 7", 2, "SETTING=VALUE"),
        ("role grant nobody.here gm", 1, "wear it once"),
        (f"role grant {BO} king", 2, "'admin', 'gm', 'inspired'"),
        (f"role reissue {BO}", 1, "has no role"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(run, line, status, cause):
    views = ("community show", "community list", "role list")
    before = [run(view).stdout for view in views]
    assert cause in run(line, status).stderr
    assert [run(view).stdout for view in views] == before


def test_settings_are_changed_as_typed_and_put_back_by_default(run):
    run("community create neon channel=5")
    run("community set Staff-Favour-Self=Yes criticals=Bands heartbeat_seconds=60 -c neon")
    run("community set heartbeat_seconds=default -c neon")
    shown = table(run("community show neon"))
    for row in ("channel 5", "staff_favour_self yes", "criticals bands", "heartbeat_seconds 120"):
        assert row.split() in shown
    assert ["channel", "11"] in table(run("community show"))


def test_a_role_is_granted_by_key_paired_reissued_and_revoked(run, server):
    first_key = pair(server, run(f"role grant {BO} GM"))
    assert table(run("role list"))[1] == [BO, "gm", "paired"]
    reissued = run(f"role reissue {BO}")
    assert table(run("role list"))[1] == [BO, "gm", "not paired yet"]
    assert pair(server, reissued) != first_key
    run(f"role revoke {BO}")
    assert "Nobody has a role" in run("role list").stdout


@pytest.mark.parametrize("name", ["bo.lee", "Bo Lee", "'BO LEE'"])
def test_a_role_is_granted_by_username_once_the_avatar_has_connected(run, server, name):
    run("hud")
    server.run("main", Actor(BO), lambda game: avatars.note_visit(game, "Bo Lee", 1))
    run(f"role grant {name} admin")
    assert table(run("role list"))[1] == [BO, "admin", "not paired yet", "Bo Lee"]


def test_resetting_the_token_voids_the_old_one(run, server):
    old, new = (run("token reset").stdout.split()[-1] for _ in range(2))
    assert operator.is_operator(server, new)
    assert not operator.is_operator(server, old)
    assert "accepts only that token" in run("token reset", admin_token="fixed").stderr


def test_the_real_dice_show_every_face_and_no_other():
    assert {SystemDice().roll(100) for _ in range(10_000)} == set(range(1, 101))


def test_a_communitys_token_is_made_listed_and_revoked_by_name(run, server):
    secret = run("token create Discord bot").stdout.strip()
    assert api_tokens.actor_for(server, secret).read_only
    assert not api_tokens.actor_for(server, run("token create Site --full").stdout.strip()).read_only
    assert [row[1:3] for row in table(run("token list"))[1:]] == [
        ["Discord bot", "read-only"],
        ["Site", "full"],
    ]
    run("token revoke discord BOT")
    assert api_tokens.actor_for(server, secret) is None
    assert "no such token" in run("token revoke discord bot", status=1).output
