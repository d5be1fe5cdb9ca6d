from pathlib import Path

import pytest

from hudserver.config import load_config
from hudserver.errors import Refusal


def load(**settings):
    return load_config({f"HUDSERVER_{name.upper()}": value for name, value in settings.items()})


def test_the_defaults_are_loopback_durable_and_rate_limited():
    config = load()
    assert (config.host, config.port, config.public_url) == ("127.0.0.1", 8000, "http://127.0.0.1:8000")
    assert (config.fsync, config.rate_limit, config.redis_url, config.admin_token) == (
        "always",
        60,
        None,
        None,
    )
    assert config.data_dir.name == "hudserver"


def test_an_empty_variable_counts_as_unset():
    assert load(port="", redis_url=" ", admin_token="", data_dir="") == load()


def test_values_are_taken_as_people_type_them():
    config = load(
        port=" 9000\r", fsync="EverySec", public_url="HTTPS://Hud.Example.org/Game/", data_dir="~/x"
    )
    assert (config.port, config.fsync) == (9000, "everysec")
    assert config.public_url == "https://hud.example.org/Game"
    assert config.data_dir == Path.home() / "x"


@pytest.mark.parametrize("host", ["::1", "[::1]"])
def test_the_public_address_follows_the_listening_address(host):
    assert load(host=host, port="81").public_url == "http://[::1]:81"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("host", "127.0.0.1:8000"),
        ("host", "http://localhost"),
        ("port", "0"),
        ("port", "65536"),
        ("port", "8²"),
        ("port", "9" * 5000),
        ("public_url", "hud.example.org"),
        ("public_url", "ftp://hud.example.org"),
        ("public_url", "https://"),
        ("public_url", "https://hud.example.org:port"),
        ("public_url", "https://hud.example.org/a b"),
        ("public_url", "https://hud.exam\nple.org"),
        ("public_url", 'https://hud.example.org/";'),
        ("public_url", "https://hud.example.org/?a=1"),
        ("public_url", "https://me:hunter2@hud.example.org"),
        ("public_url", "https://hud.example.org/" + "a" * 200),
        ("public_url", "https://[::1"),
        ("data_dir", "~no-such-user-here/data"),
        ("redis_url", "localhost:6379"),
        ("redis_url", "redis://:hunter2@localhost:port"),
        ("fsync", "no"),
        ("workers", "0"),
        ("workers", "100000"),
        ("admin_token", "hunter2 hunter2"),
        ("admin_token", "hunter2é"),
        ("rate_limit", "-1"),
        ("rate_limit", "1.5"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_value_is_refused_by_name_without_showing_secrets(name, value):
    with pytest.raises(Refusal, match=f"HUDSERVER_{name.upper()} must be") as refusal:
        load(**{name: value})
    assert "hunter2" not in str(refusal.value)
