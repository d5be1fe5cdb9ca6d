"""Fields that several resources share."""

from typing import Any

from marshmallow import ValidationError, fields, validate

from hudserver.errors import Refusal
from hudserver.rules.fields import LARGEST_VALUE
from hudserver.services.codes import need_avatar_key

MOST_NUMBERS = 600
LONGEST_WORD = 100


def described(description: str) -> dict[str, str]:
    return {"description": description}


def word(description: str, **options: Any) -> fields.String:
    """A short name or id. What it may hold is for the service to say."""
    return fields.String(
        validate=validate.Length(max=LONGEST_WORD), metadata=described(description), **options
    )


class AvatarKey(fields.String):
    def _deserialize(self, *args: Any, **kwargs: Any) -> str:
        try:
            return need_avatar_key(super()._deserialize(*args, **kwargs))
        except Refusal as refusal:
            raise ValidationError(str(refusal)) from None


class Numbers(fields.Dict):
    """Whole numbers by name. 5.0, "5" and true are not whole numbers."""

    def __init__(self, description: str) -> None:
        super().__init__(
            fields.String(validate=validate.Length(max=LONGEST_WORD)),
            fields.Integer(strict=True, validate=validate.Range(-LARGEST_VALUE, LARGEST_VALUE)),
            load_default=dict,
            validate=validate.Length(max=MOST_NUMBERS),
            metadata=described(description),
        )

    def _deserialize(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super()._deserialize(*args, **kwargs)  # type: ignore[no-untyped-call]
        except ValidationError as error:
            if not isinstance(error.messages, dict):
                raise
            # marshmallow files an entry's faults under "key" and "value", which are no part of its path.
            faults = {name: [*by.get("key", ()), *by.get("value", ())] for name, by in error.messages.items()}
            raise ValidationError(faults) from None
