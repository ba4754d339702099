"""From a threat of war to defenders and walls for the cities that it would reach first.

The predictions come from an observer, `freeciv_tms.learning.Lookout`. Without one, it is silent.
"""

import attrs

from freeciv_tms.engine import ANY, Fact, Pack, Rule, absent, computed, greatest, least, when
from freeciv_tms.facts import (
    BestDefender,
    Build,
    Building,
    BuildingKind,
    CanBuild,
    CeaseFireEnds,
    City,
    CityAt,
    CityBuildNeed,
    DefenceBonus,
    Defenders,
    Exposed,
    MissingTech,
    Plan,
    PlanBenefit,
    PlanNeed,
    Player,
    Relation,
    ResearchRequest,
    RivalDistance,
    SoldiersNear,
    Suits,
    Tech,
    Threat,
    Tile,
    Train,
    UnitType,
    WarAlarm,
    WarRisk,
    WarSigns,
)

pack = Pack("defence")

FRONT = 2
"""A city is on the front when it is at most this much further from a rival than our nearest."""

REACH = 12
"""A rival's cities threaten none of ours that are more steps away than this."""

GARRISON = 2
"""The soldiers that an exposed city should hold."""

NOTICE = 5
"""A cease-fire is a threat this many turns before it ends."""


@computed
def gravity(percent: int) -> int:
    """From 4 for a slight chance of war to 8 for a likely one; never an emergency."""
    return min(8, 4 + percent // 15)


@pack.rule
def war_foreseen(player: Player, percent: int, alarm: int, signs: str) -> Rule:
    """{player} may well declare war within ten turns ({percent}%): {signs}."""
    return when(
        WarRisk(player, percent),
        WarAlarm(alarm),
        percent >= alarm,
        WarSigns(player, signs),
    ).then(Threat(player, gravity(percent)))


@pack.rule
def cease_fire_ending(player: Player, turns: int) -> Rule:
    """Our cease-fire with {player} ends in {turns} turns."""
    return when(CeaseFireEnds(player, turns), turns <= NOTICE).then(Threat(player, 5))


@pack.rule
def invasion(player: Player) -> Rule:
    """We are at war with {player}, whose soldiers are near our cities."""
    return when(Relation(player, "War"), SoldiersNear(ANY, player, ANY)).then(Threat(player, 7))


@pack.rule
def on_the_front(city: City, player: Player, steps: int, distance: int) -> Rule:
    """{city} is {steps} steps from {player}, and none of our cities is much nearer."""
    return when(
        Threat(player, ANY),
        RivalDistance(city, player, steps),
        steps <= REACH,
        steps <= least(distance, RivalDistance(ANY, player, distance)) + FRONT,
    ).then(Exposed(city, player))


@pack.rule
def within_their_grasp(city: City, player: Player, tile: Tile) -> Rule:
    """{player} is a threat, and has soldiers near {city}."""
    return when(Threat(player, ANY), SoldiersNear(tile, player, ANY), CityAt(city, tile)).then(
        Exposed(city, player)
    )


@attrs.frozen
class Menaced(Fact):
    """{city} is menaced by {player} (weight {weight})."""

    city: City
    player: Player
    weight: int


@pack.rule
def menaced(city: City, player: Player, weight: int, other: Player, danger: int) -> Rule:
    """{city} is exposed to no graver threat than {player}."""
    return when(
        Exposed(city, player),
        Threat(player, weight),
        weight == greatest(danger, Exposed(city, other), Threat(other, danger)),
    ).then(Menaced(city, player, weight))


@pack.rule
def reinforce(city: City, player: Player, weight: int, soldiers: int, unit_type: UnitType) -> Rule:
    """{player} threatens {city}, whose garrison is {soldiers}; {unit_type} defends it best."""
    need = CityBuildNeed(city, "defence", GARRISON - soldiers, weight)
    action = Train(city, unit_type)
    return when(
        Menaced(city, player, weight),
        Defenders(city, soldiers),
        soldiers < GARRISON,
        BestDefender(city, unit_type),
    ).then(need, Plan(action), PlanNeed(action, need))


@pack.rule
def fortify(city: City, player: Player, weight: int, building: Building, percent: int) -> Rule:
    """{player} threatens {city}, and {building} adds {percent}% to its defenders' strength."""
    need, action = CityBuildNeed(city, "defence", 1, weight), Build(city, building)
    return when(
        Menaced(city, player, weight),
        absent(Defenders(city, 0)),
        DefenceBonus(building, percent),
        BuildingKind(building, "improvement"),
        CanBuild(city, building),
    ).then(Plan(action), PlanNeed(action, need))


@pack.rule
def worth_of_walls(city: City, building: Building, percent: int, soldiers: int) -> Rule:
    """{building} adds {percent}% to the strength of the garrison of {city}, which is {soldiers}."""
    action = Build(city, building)
    return when(
        Menaced(city, ANY, ANY),
        DefenceBonus(building, percent),
        Plan(action),
        Defenders(city, soldiers),
        soldiers > 0,
    ).then(PlanBenefit(action, (soldiers * percent + 99) // 100, "defence"))


@pack.rule
def research_walls(city: City, player: Player, weight: int, building: Building, tech: Tech) -> Rule:
    """{player} threatens {city}, which cannot have {building} without {tech}."""
    return when(
        Menaced(city, player, weight),
        DefenceBonus(building, ANY),
        BuildingKind(building, "improvement"),
        Suits(city, building),
        MissingTech(building, tech),
    ).then(ResearchRequest(city, tech, weight // 2))
