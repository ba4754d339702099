"""The protocol between packs and decision-makers, after Houk (2004), section 7.2.

Weights run from 0 to 10. A need of weight 10 is an emergency, and its plans come before all others.
"""

import attrs

from freeciv_tms.engine import Fact
from freeciv_tms.facts._actions import Action
from freeciv_tms.facts._fields import City, Goal, Resource, Tech, Tile


@attrs.frozen
class CityGoal(Fact):
    """{city} gives {resource} a weight of {weight}."""

    city: City
    resource: Goal
    weight: int


@attrs.frozen
class CityNeed(Fact):
    """{city} needs {amount} {resource} now (weight {weight})."""

    city: City
    resource: Resource
    amount: int
    weight: int


@attrs.frozen
class CityBuildNeed(Fact):
    """{city} should build something for {resource}: it lacks {amount} (weight {weight})."""

    city: City
    resource: Resource
    amount: int
    weight: int


@attrs.frozen
class EmpireNeed(Fact):
    """The empire needs {amount} {resource} (weight {weight})."""

    resource: Resource
    amount: int
    weight: int


@attrs.frozen
class WorkerNeed(Fact):
    """A worker is needed at {tile} for {turns} turns."""

    tile: Tile
    turns: int


@attrs.frozen
class ResearchRequest(Fact):
    """{city} asks for {tech} (weight {weight})."""

    city: City
    tech: Tech
    weight: int


@attrs.frozen
class Plan(Fact):
    """There is a plan to {action}."""

    action: Action


@attrs.frozen
class PlanTime(Fact):
    """It takes {turns} turns to {action}."""

    action: Action
    turns: int


@attrs.frozen
class PlanNeed(Fact):
    """The plan to {action} answers to this: {need}"""

    action: Action
    need: Fact


@attrs.frozen
class PlanCost(Fact):
    """To {action} costs {amount} {resource}."""

    action: Action
    amount: int
    resource: Resource


@attrs.frozen
class PlanBenefit(Fact):
    """To {action} brings {amount} {resource}."""

    action: Action
    amount: int
    resource: Resource


@attrs.frozen
class Chosen(Fact):
    """The decision is to {action}."""

    action: Action


@attrs.frozen
class Vetoed(Fact):
    """You have vetoed the plan to {action}."""

    action: Action


@attrs.frozen
class Pinned(Fact):
    """You manage {city} yourself."""

    city: City


@attrs.frozen
class Purpose(Fact):
    """It serves the empire's {resource} (weight {weight}).

    This is a need that no other plan can meet in its place. With a weight of 0 it is a
    fallback, which counts only for a plan that no other rule proposes.
    """

    resource: Resource
    weight: int


@attrs.frozen
class Uses(Fact):
    """To {action} takes {thing}.

    Of the plans that use one thing, at most one is chosen.
    """

    action: Action
    thing: object


@attrs.frozen
class DependsOn(Fact):
    """To {action}, we must also {other}."""

    action: Action
    other: Action


@attrs.frozen
class Stage(Fact):
    """The plan to {action} belongs to stage {number} of the turn.

    Plans are chosen and carried out stage by stage. Those that have none come last.
    """

    action: Action
    number: int


@attrs.frozen
class Hastens(Fact):
    """To {action} lets us {other} {turns} turns sooner, and frees {shields} shields."""

    action: Action
    other: Action
    turns: int
    shields: int


@attrs.frozen
class Occupies(Fact):
    """To {action} takes {turns} turns in all, those already put in included.

    Shields in stock serve whatever is finished first, so builds are compared by this time.
    """

    action: Action
    turns: int


@attrs.frozen
class Caveat(Fact):
    """There is something to be said of {topic}, in the plan to {action}.

    The sentence of the rule that concludes this is added to the plan's reason.
    """

    action: Action
    topic: str


@attrs.frozen
class UnderWay(Fact):
    """We have begun to {action}."""

    action: Action


@attrs.frozen
class Price(Fact):
    """Plans are rated {points} for each one of {resource}."""

    resource: Resource
    points: float


@attrs.frozen
class GoldReserve(Fact):
    """No purchase but an urgent one may leave less than {gold} gold."""

    gold: int
