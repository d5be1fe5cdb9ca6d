"""Estimates of a script's code and data under Mono, which gives it 64 KB for the two together."""

import functools
import inspect
import re

from tests.region.source import TEXT_OR_COMMENT

MONO_BYTES = 65_536
# The estimate of code is within -14% and +9% of real sizes, so the limits stay well short of 64 KB.
MOST_CODE_BYTES = 44_000
MOST_BYTES = 54_000

TOKEN = re.compile(r"\w[\w.]*|[-+*/%=<>!&|^~@.]+")
FUNCTION_OR_HANDLER = re.compile(r"\b(?!(?:if|for|while)\b)\w+\s*\([\w\s,]*\)\s*\{")


@functools.lru_cache(maxsize=64)
def code_bytes(source):
    """A formula fitted to ten sizes that OpenCollar's developers reported from Second Life."""
    strings = [found for found in TEXT_OR_COMMENT.findall(source) if found.startswith('"')]
    code = TEXT_OR_COMMENT.sub(" ", source)
    tokens = len(TOKEN.findall(code)) + len(strings)
    characters = sum(len(text) - 2 for text in set(strings))
    return 3_900 + 10 * tokens + 570 * len(FUNCTION_OR_HANDLER.findall(code)) + 2 * characters


def size_bytes(value, seen):
    if not isinstance(value, str | list):
        return 4 * len(value) if isinstance(value, tuple) else 4
    if id(value) in seen:
        return 4
    seen.add(id(value))
    if isinstance(value, str):
        # A key is a string inside a wrapper.
        return (18 if type(value) is str else 26) + len(value.encode("utf-16-le"))
    return 16 + sum(size_bytes(item, seen) + (4 if isinstance(item, str) else 12) for item in value)


def data_bytes(program, arguments):
    """Globals, the locals of every LSL function under way, and the arguments and result of the current call."""
    values = [*arguments, *(getattr(program, name) for name in inspect.get_annotations(type(program)))]
    frame = inspect.currentframe()
    while frame:
        if frame.f_code.co_filename == "<string>" and frame.f_locals.get("self") is program:
            values += [value for name, value in frame.f_locals.items() if name != "self"]
        frame = frame.f_back
    seen = set()
    return sum(size_bytes(value, seen) for value in values)
