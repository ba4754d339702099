"""The JSON form that actions and orders share."""

from collections.abc import Mapping
from typing import Any, Self

from freeciv_tms._plain import from_plain, to_tagged
from freeciv_tms._schema import schema_of


class AsJson:
    """The base of a family of attrs classes whose values go to JSON and back."""

    __slots__ = ()

    def to_json(self) -> dict[str, Any]:
        """As JSON data: its class's name under "type", and its fields."""
        data: dict[str, Any] = to_tagged(self)
        return data

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """The value, of this class or a subclass, that the data describes. Raises `ReadError`."""
        family = next(base for base in cls.__mro__ if AsJson in base.__bases__)
        return from_plain(cls, data, family.__name__.lower())

    @classmethod
    def json_schema(cls) -> dict[str, Any]:
        """The JSON schema of what `to_json` gives, for this class and its subclasses."""
        return schema_of(cls)
