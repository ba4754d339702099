"""Opening pickles that were made before a class gained a field."""

from typing import Any, TypeVar

import attrs

Class = TypeVar("Class", bound=type)


def defaults_for_old_pickles(cls: Class) -> Class:
    """Have an attrs class give a field its default when a pickle does not hold it."""
    made: Any = cls
    restore, fields = made.__setstate__, attrs.fields(made)

    def set_state(self: object, state: dict[str, Any]) -> None:
        restore(self, state)
        for field in fields:
            if field.name not in state:
                value = field.default
                object.__setattr__(self, field.name, getattr(value, "factory", lambda v=value: v)())

    made.__setstate__ = set_state
    return cls
