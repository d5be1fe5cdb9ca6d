"""An estimate of a running script's data under Mono. The size of its code cannot be known here."""

import inspect

# Of 64 KB, the rest is left for code.
DATA_BUDGET_BYTES = 28 * 1024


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
    """Globals, the locals of every LSL function under way, and the arguments of the call being made."""
    values = [*arguments, *(getattr(program, name) for name in inspect.get_annotations(type(program)))]
    frame = inspect.currentframe()
    while frame:
        if frame.f_code.co_filename == "<string>":
            values += [value for name, value in frame.f_locals.items() if name != "self"]
        frame = frame.f_back
    seen = set()
    return sum(size_bytes(value, seen) for value in values)
