"""LSL source: loading, linting and compiling it."""

import functools
import re
from pathlib import Path

import lummao

from tests.region.limits import require

LSL_FOLDER = Path(__file__).parents[2] / "lsl"

# These compile under lummao or in Second Life, but not in OpenSim 0.9.3.0.
NOT_IN_OPENSIM = re.compile(
    r"\b(HTTP_ACCEPT|HTTP_USER_AGENT|HTTP_EXTENDED_ERROR|HTTP_BODY_TRUNCATED"
    r"|llHMAC|llComputeHash|llSignRSA|llVerifyRSA)\b"
)
JSON_CALL = re.compile(r"\bll\w*Json\w*")
TEXT_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\])*"|//[^\n]*|/\*.*?\*/', re.DOTALL)
SHADOWED = "E20001"


def script(name, **settings):
    """A shipped script, with the named `string NAME = "";` lines filled in."""
    source = (LSL_FOLDER / name).read_text(encoding="utf-8")
    for setting, value in settings.items():
        blank = f'string {setting} = "";'
        assert source.count(blank) == 1, f"{name} has no blank {setting}"
        source = source.replace(blank, f'string {setting} = "{value}";')
    return source


def lint(source):
    """Compiler errors and warnings, and anything that the two platforms do not share."""
    # The compiler shows warnings only beside an error, so one is planted on a line of its own.
    try:
        lummao.convert_script("integer planted = llAbs(1);\n" + source)
        messages = []
    except lummao.CompileError as error:
        messages = [message for message in error.err_msgs if not re.search(r":: \( *1,", message)]
    code = TEXT_OR_COMMENT.sub("", source)
    messages += [f"OpenSim lacks {name}" for name in NOT_IN_OPENSIM.findall(code)]
    return messages + [f"{name} mangles some text" for name in JSON_CALL.findall(code)]


@functools.lru_cache(maxsize=64)
def compiled(source):
    """The script as a Python class. Each instance is a fresh copy of the script."""
    script_class = type(lummao.compile_script(source))
    # lummao runs a shadowed local wrongly.
    fatal = [message for message in lint(source) if SHADOWED in message or "OpenSim lacks" in message]
    require(not fatal, "; ".join(fatal))
    return script_class
