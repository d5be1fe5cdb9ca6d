import pytest

from hudserver.errors import HudError
from hudserver.services.hosting.hud_script import address_warning, fill_in, hud_script
from hudserver.shipped import LSL_DIR


def test_only_the_address_and_the_secret_differ_from_the_shipped_script():
    shipped = (LSL_DIR / "hud.lsl").read_text(encoding="utf-8").splitlines()
    filled = hud_script("https://hud.example.org", "main", "s3cret").splitlines()
    assert [new for old, new in zip(shipped, filled, strict=True) if old != new] == [
        'string SERVER_URL = "https://hud.example.org/hud/v1/main";',
        'string HUD_SECRET = "s3cret";',
    ]


def test_a_value_cannot_leave_its_string():
    assert fill_in('string A = "";', {"A": 'x";\n\\1'}) == r'string A = "x\";\n\\1";'


def test_a_script_without_the_line_is_an_error():
    with pytest.raises(HudError, match="A, B"):
        fill_in('string A = "";', {"A": "1", "B": "2"})


@pytest.mark.parametrize(
    "host",
    [
        "127.0.0.1",
        "0.0.0.0",
        "10.1.2.3",
        "192.168.1.5",
        "100.64.0.1",
        "[::1]",
        "[fe80::1]",
        "nas",
        "pi.local.",
    ],
)
def test_an_address_that_the_grid_cannot_reach_is_warned_of(host):
    assert "cannot reach" in address_warning(f"https://{host}:8000")


def test_a_public_address_is_warned_of_only_without_https():
    assert "not HTTPS" in address_warning("http://hud.example.org")
    assert address_warning("https://hud.example.org") is None
