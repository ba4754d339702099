"""Refusing a question that makes no sense, in words that say why."""

from collections.abc import Mapping
from typing import TypeVar

from freeciv_tms._errors import Error
from freeciv_tms._hints import did_you_mean
from freeciv_tms.game import NotFound

Part = TypeVar("Part")


class EconomyError(Error, ValueError):
    """A what-if, an aim or a search was asked for that cannot be."""


def look_up(parts: Mapping[str, Part], name: str, kind: str) -> Part:
    """One of a ruleset's buildings, unit types and so on, by its rule name."""
    if name in parts:
        return parts[name]
    hint = did_you_mean(name, parts, otherwise=f"choose from {', '.join(parts)}")
    raise NotFound(f"the ruleset has no {kind} called {name!r}{hint}")
