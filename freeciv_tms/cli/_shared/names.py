"""The names that a field of a fact can hold in a game, going by the field's type."""

import typing
from collections.abc import Collection, Iterator
from typing import Any, Literal, NamedTuple

import attrs

from freeciv_tms import facts
from freeciv_tms._hints import did_you_mean
from freeciv_tms.game import Game


class Stray(NamedTuple):
    """A name in a fact or pattern that its field cannot hold."""

    name: str
    message: str
    is_of_this_game: bool  # false for a word that is wrong in every game


def names_by_type(game: Game) -> dict[object, Collection[str]]:
    """The names of this game, for each type of field."""
    ruleset = game.ruleset
    return {
        facts.City: [c.name for c in game.cities.values()]
        + [c.name for c in game.foreign_cities.values()],
        facts.Player: [game.player.name, *(rival.name for rival in game.rivals.values())],
        facts.Building: ruleset.buildings,
        facts.UnitType: ruleset.unit_types,
        facts.Tech: ruleset.techs,
        facts.Extra: ruleset.extras,
        facts.Terrain: ruleset.terrains,
        facts.Government: ruleset.governments,
        facts.Specialist: ruleset.specialists,
    }


def words_for(field: "attrs.Attribute[Any]") -> list[str]:
    """The field's choices, such as "War" and "Peace", if it has the same few in every game."""
    is_choice = typing.get_origin(field.type) is Literal
    return list(map(str, typing.get_args(field.type))) if is_choice else []


def names_for(field: "attrs.Attribute[Any]", game: Game) -> list[str] | None:
    """The strings that the field can hold; None if its type does not tell."""
    if words := words_for(field):
        return words
    known, kinds = names_by_type(game), typing.get_args(field.type) or [field.type]
    named = [kind for kind in kinds if kind in known]
    return [name for kind in named for name in known[kind]] if named and str not in kinds else None


def strays(term: Any, game: Game) -> Iterator[Stray]:
    """The names in a term, at any depth, that their fields cannot hold."""
    for field in attrs.fields(type(term)) if attrs.has(type(term)) else ():
        value = getattr(term, field.name)
        yield from strays(value, game)
        names = names_for(field, game) if isinstance(value, str) else None
        # Namesakes are told apart by an id after the name.
        if names is not None and value not in names and value.rpartition(" #")[0] not in names:
            is_word = typing.get_origin(field.type) is Literal
            hint = did_you_mean(value, names) or f"; choose from {', '.join(names)}" * is_word
            what = field.name.replace("_", " ")
            problem = f"{value!r} is not a {what} of {type(term).__name__}"
            lack = f"this game has no {what} {value!r}"
            yield Stray(value, (problem if is_word else lack) + hint, not is_word)
