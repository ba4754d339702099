"""What the model says an action would do, whether or not any pack proposes it."""

import attrs

from freeciv_tms.engine import Fact
from freeciv_tms.facts._actions import Action
from freeciv_tms.facts._fields import Building, City, Resource, Tech, Unit


@attrs.frozen
class Gain(Fact):
    """To {action} would add {amount} {resource}."""

    action: Action
    resource: Resource
    amount: int


@attrs.frozen
class Loss(Fact):
    """To {action} would take {amount} {resource}."""

    action: Action
    resource: Resource
    amount: int


@attrs.frozen
class WonderGain(Fact):
    """{building} in another of our cities would add {amount} to the output of {city}."""

    city: City
    building: Building
    amount: int


@attrs.frozen
class KeepsOrder(Fact):
    """The city would be in order if we were to {action}."""

    action: Action


@attrs.frozen
class WorkTime(Fact):
    """A worker may {action}, in {turns} turns."""

    action: Action
    turns: int


@attrs.frozen
class TravelTime(Fact):
    """In a straight line, it takes {turns} turns to {action}."""

    action: Action
    turns: int


@attrs.frozen
class YieldChange(Fact):
    """To {action} would change the tile's food, shields and trade by {amount} in all."""

    action: Action
    amount: int


@attrs.frozen
class BetterArrangement(Fact):
    """By the city's needs and goals, it is better to {action}."""

    action: Action


@attrs.frozen
class TechsAway(Fact):
    """It takes {number} discoveries to reach {tech}."""

    tech: Tech
    number: int


@attrs.frozen
class ResearchTime(Fact):
    """{tech} is {turns} turns of research away."""

    tech: Tech
    turns: int


@attrs.frozen
class JobFor(Fact):
    """Unit {unit} is the worker to {action}, in {turns} turns of walking and work."""

    unit: Unit
    action: Action
    turns: int


@attrs.frozen
class TechCost(Fact):
    """{tech} can be researched now, for about {bulbs} bulbs."""

    tech: Tech
    bulbs: int


@attrs.frozen
class Prospect(Fact):
    """With the citizens placed anew, to {action} is rated {points}."""

    action: Action
    points: float


@attrs.frozen
class LeadsTowards(Fact):
    """To {action} is part of a road to {city}."""

    action: Action
    city: City


@attrs.frozen
class Celebrates(Fact):
    """The city would be happy enough to celebrate if we were to {action}."""

    action: Action


@attrs.frozen
class GoldWorth(Fact):
    """The best purchase that we cannot pay for yet is rated {points} for each piece of gold."""

    points: float
