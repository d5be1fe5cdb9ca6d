"""The scripts made ready to paste, and whether a grid could reach the address written into the HUD's."""

import ipaddress
import re
from functools import cache
from urllib.parse import urlsplit

from hudserver.errors import HudError
from hudserver.shipped import LSL_DIR

_LSL_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n"})
_LOCAL_SUFFIXES = (".localhost", ".local", ".localdomain", ".lan", ".home", ".home.arpa", ".internal")


def hud_script(public_url: str, community_id: str, hud_secret: str) -> str:
    """With an empty secret it is the HUD that a gate hands out."""
    script = shipped("hud.lsl")
    return fill_in(script, {"SERVER_URL": f"{public_url}/hud/v1/{community_id}", "HUD_SECRET": hud_secret})


def object_script(public_url: str, community_id: str) -> str:
    return fill_in(shipped("object.lsl"), {"SERVER_URL": f"{public_url}/object/v1/{community_id}"})


def titler_script() -> str:
    return shipped("titler.lsl")


def giver_script(*, group_only: bool = False) -> str:
    script = shipped("giver.lsl")
    return script.replace("GROUP_ONLY = FALSE;", "GROUP_ONLY = TRUE; ", 1) if group_only else script


@cache
def shipped_version() -> int:
    return int(re.findall(r"^integer HUD_VERSION = (\d+);", shipped("hud.lsl"), re.MULTILINE)[0])


def fill_in(script: str, values: dict[str, str]) -> str:
    """Give a value to each of the script's `string NAME = "";` lines that `values` names."""
    blank = re.compile(rf'^string ({"|".join(values)}) = "";', re.MULTILINE)
    if sorted(blank.findall(script)) != sorted(values):
        raise HudError(f"The script must have one empty line for each of {', '.join(values)}. Reinstall it.")
    return blank.sub(lambda line: f'string {line[1]} = "{values[line[1]].translate(_LSL_ESCAPES)}";', script)


def address_warning(public_url: str) -> str | None:
    """Why HUDs should not be given this address, judged from its text alone."""
    address = urlsplit(public_url)
    if _is_local(address.hostname or ""):
        return (
            f"Second Life cannot reach {public_url}, because it is not a public address, and OpenSim refuses "
            "such addresses unless it is set up to allow them. Set HUDSERVER_PUBLIC_URL to this server's "
            "public HTTPS address before you hand out HUDs."
        )
    if address.scheme != "https":
        return (
            f"{public_url} is not HTTPS, so anyone on the way can read GMs' personal keys. "
            "Set HUDSERVER_PUBLIC_URL to an https:// address before you hand out HUDs."
        )
    return None


def shipped(name: str) -> str:
    return (LSL_DIR / name).read_text(encoding="utf-8")


def _is_local(host: str) -> bool:
    host = host.rstrip(".")
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_SUFFIXES)
