"""Our units in a few words each, as the REPL and the tools list them."""

from typing import NamedTuple

from freeciv_tms.cli._words import Words
from freeciv_tms.game import Unit


class UnitRow(NamedTuple):
    """`moves` are those left in this turn."""

    id: int
    type: str
    where: str
    home: str
    health: str
    moves: float
    doing: str


def units_of(words: Words, which: str = "") -> list[Unit]:
    """Our units: all, those of a type, or those that a city holds or supports."""
    game = words.game
    units = sorted(game.units.values(), key=lambda unit: unit.id)
    if not which:
        return units
    if which.casefold() in map(str.casefold, game.ruleset.unit_types):
        return [unit for unit in units if unit.type.casefold() == which.casefold()]
    city = game.city(which)
    return [unit for unit in units if unit.position == city.position or unit.home == city.id]


def unit_row(words: Words, unit: Unit) -> UnitRow:
    game = words.game
    home = game.cities.get(unit.home or 0)
    return UnitRow(
        unit.id,
        unit.type,
        words.places.whereabouts(unit.position),
        home.name if home else "",
        f"{unit.hp}/{game.ruleset.unit_types[unit.type].hp}",
        round(unit.moves_left / game.ruleset.parameters.move_fragments, 1),
        _doing(words, unit),
    )


def _doing(words: Words, unit: Unit) -> str:
    if unit.destination:
        return f"going to {words.places.tile(unit.destination)}"
    activity = (
        f"{unit.activity} ({unit.activity_target})" if unit.activity_target else unit.activity
    )
    return activity + ", automated" * unit.automated + ", aboard" * bool(unit.transported_by)
