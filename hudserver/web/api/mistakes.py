"""A ruleset's mistakes in the API's error shape."""

from collections.abc import Iterator
from contextlib import contextmanager

from hudserver.rules.loading import InvalidRuleset
from hudserver.web.api.parsing import Invalid


@contextmanager
def mistakes_by_key() -> Iterator[None]:
    try:
        yield
    except InvalidRuleset as invalid:
        faults: dict[str, list[str]] = {}
        for mistake in invalid.mistakes:
            faults.setdefault(mistake.key or "ruleset", []).append(mistake.problem)
        raise Invalid(faults) from None
