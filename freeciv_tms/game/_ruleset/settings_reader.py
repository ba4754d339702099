"""Server settings from a table of names and values, as both saves and rulesets have it."""

from collections.abc import Iterable
from typing import Any

import attrs

from freeciv_tms.game._files.sections import Record
from freeciv_tms.game._ruleset.parameters import Settings

_ON, _OFF = ("TRUE", "ENABLED"), ("FALSE", "DISABLED")


def read_settings(table: Iterable[Record], defaults: Settings) -> Settings:
    """The defaults with the table's values in their place."""
    rows = {row.text("name"): row for row in table}
    words = {name: row.text("value", "").upper() for name, row in rows.items()}
    values: dict[str, Any] = {}
    for field in attrs.fields(Settings):
        if field.name in rows and type(field.default) is int:
            values[field.name] = rows[field.name].number("value")
        elif field.name in rows:
            word = words[field.name]
            values[field.name] = word in _ON if type(field.default) is bool else word
    on = {name for name, word in words.items() if word in _ON and name != "borders"}
    off = {name for name, word in words.items() if word in _OFF}
    return attrs.evolve(defaults, **{**values, "switches": (defaults.switches | on) - off})
