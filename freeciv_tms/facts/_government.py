"""What the search for a government and its rates has found.

Worth is in the prices that the goals set, so it compares only with other worths of the same turn.
"""

from typing import Literal

import attrs

from freeciv_tms.engine import Fact, Term, sentence
from freeciv_tms.facts._actions import Action
from freeciv_tms.facts._fields import (
    City,
    Government,
    Tech,
)


@attrs.frozen(repr=False)
class Regime(Term):
    """{government} at {tax}% tax, {luxury}% luxury and {science}% science"""

    government: Government
    tax: int
    luxury: int
    science: int

    def __str__(self) -> str:
        return sentence(self)


@attrs.frozen
class PresentRegime(Fact):
    """The search began from {regime}, the legal regime nearest to ours."""

    regime: Regime


@attrs.frozen
class BestRegime(Fact):
    """The best that the search found, in {tried} tries among {candidates} regimes, is {regime}."""

    regime: Regime
    tried: int
    candidates: int


@attrs.frozen
class BestRates(Fact):
    """Short of a revolution, the best that the search found is {regime}."""

    regime: Regime


@attrs.frozen
class OpenRegime(Fact):
    """The best that the search found under that government, which we could have, is {regime}."""

    regime: Regime


@attrs.frozen
class FutureRegime(Fact):
    """{regime} would beat whatever we can have now, and waits for {tech}."""

    regime: Regime
    tech: Tech


@attrs.frozen
class RegimeSurplus(Fact):
    """Rearranged for {regime}, our cities would net {food} food, {shields} shields, {gold} gold
    and {bulbs} science a turn."""

    regime: Regime
    food: int
    shields: int
    gold: int
    bulbs: int


@attrs.frozen
class RegimeWorth(Fact):
    """By our goals, {regime} is worth {worth} a turn."""

    regime: Regime
    worth: int


@attrs.frozen
class RegimeWant(Fact):
    """Over the next {horizon} turns, anarchy included, {regime} averages {want} a turn."""

    regime: Regime
    want: int
    horizon: int


@attrs.frozen
class AnarchyBefore(Fact):
    """A revolution for {government} would bring about {turns} turns of anarchy."""

    government: Government
    turns: int


@attrs.frozen
class GovernmentTrait(Fact):
    """{government} brings {trait}."""

    government: Government
    trait: Literal["full yields", "extra trade", "rapture"]


@attrs.frozen
class UnlockedBy(Fact):
    """The government {government} becomes possible with {tech}."""

    government: Government
    tech: Tech


@attrs.frozen
class LessCorruption(Fact):
    """Under {government}, which waits for research, we would lose {trade} less trade."""

    government: Government
    trade: int


@attrs.frozen
class Overstretch(Fact):
    """If we had more than {cities} cities, they would need {luxury} more luxury to keep order."""

    cities: int
    luxury: int


@attrs.frozen
class Calms(Fact):
    """To {action} would end the disorder in {city}, with its citizens where they are."""

    action: Action
    city: City


@attrs.frozen
class LetsCelebrate(Fact):
    """If we were to {action}, {cities} cities could celebrate."""

    action: Action
    cities: int


@attrs.frozen
class FundsPurchases(Fact):
    """To {action} would raise gold for purchases that matter more than research."""

    action: Action
