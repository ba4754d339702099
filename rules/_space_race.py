"""Winning by spaceship: the research, the parts and the launch.

The first ship to arrive wins, however few it carries. So it is the lightest that is still fast: one
module of each kind, and as many engines as the first structurals hold.
"""

from typing import Any

import attrs

from freeciv_tms.engine import (
    ANY,
    Fact,
    Not,
    Pack,
    Rule,
    absent,
    count,
    either,
    greatest,
    when,
)
from freeciv_tms.facts import (
    Build,
    Building,
    BuildRate,
    Buy,
    CanBuild,
    Chosen,
    City,
    CityAt,
    CityBuildNeed,
    EmpireNeed,
    LaunchSpaceship,
    MissingBuilding,
    MissingTech,
    OpensSpace,
    Plan,
    PlanBenefit,
    PlanNeed,
    Producing,
    ResearchTime,
    ShipCanFly,
    ShipPart,
    ShipResearch,
    Tech,
    Train,
    UnderWay,
    UnitRole,
    UnitType,
)
from freeciv_tms.rules._shapes import empire_plan, research_plan

pack = Pack("space_race")

STRUCTURALS = pack.setting("structurals", 14, 1, 32, "How many structurals the ship is to have.")
COMPONENTS = pack.setting("components", 8, 2, 16, "How many components: half fuel, half engines.")
MODULES = pack.setting("modules", 3, 3, 12, "How many modules the ship is to have.")
YARDS = pack.setting(
    "yards", 8, 1, 100, "How many cities, the yards, are fitted out to build its parts."
)
SPRINT_TURNS = pack.setting(
    "sprint_turns", 60, 1, 1000, "With no more turns of research for a ship left, it goes first."
)
LAST_LAP_TURNS = pack.setting(
    "last_lap_turns", 40, 0, 1000, "With no more turns of it left, a large empire stops expanding."
)
LARGE_EMPIRE = pack.setting(
    "large_empire", 16, 1, 1000, "From this many cities on, an empire counts as large."
)
YARD_TURNS = pack.setting(
    "yard_turns", 15, 0, 1000, "With no more turns of research left, the yards are fitted out."
)
TECH_PROGRESS = pack.setting(
    "tech_progress", 1500, 0, 10000, "The progress, for each city, of a tech for the ship."
)


@attrs.frozen
class ShipLacks(Fact):
    """Our spaceship lacks {number} of {building} (weight {weight})."""

    building: Building
    number: int
    weight: int


@pack.rule
def ship_lacks(building: Building, parts: str, built: int, lacking: int, weight: int) -> Rule:
    """Our spaceship has {built} {parts}. The dearer a part, the sooner it must be begun."""
    design = ("modules", MODULES, 8), ("components", COMPONENTS, 7), ("structurals", STRUCTURALS, 6)
    return when(
        ShipPart(building, parts, built),
        either(*(when(parts == p, lacking == n - built, weight == w) for p, n, w in design)),
        lacking > 0,
    ).then(ShipLacks(building, lacking, weight))


def of_the_race(building: Building) -> Any:
    return either(OpensSpace(building), ShipLacks(building, ANY, ANY))


@pack.rule
def research_for_space(building: Building, tech: Tech, left: int, turns: int) -> Rule:
    """The first spaceship to arrive wins the game, and {building} needs {tech}."""
    progress = TECH_PROGRESS * count(CityAt(ANY, ANY))
    return when(
        ShipResearch(left),
        left <= SPRINT_TURNS,
        of_the_race(building),
        MissingTech(building, tech),
        ResearchTime(tech, turns),
    ).then(*research_plan(tech, turns, progress))


@pack.rule
def too_late_to_repay(city: City, kind: UnitType, left: int) -> Rule:
    """{kind} would not repay their shields before our spaceship is built."""
    action = Train(city, kind)
    return when(
        ShipResearch(left),
        left <= LAST_LAP_TURNS,
        count(CityAt(ANY, ANY)) >= LARGE_EMPIRE,
        either(UnitRole(kind, "settler"), UnitRole(kind, "worker")),
        Plan(action),
        absent(UnderWay(action)),
    ).then(Not(Chosen(action)))


@pack.rule
def open_space(city: City, building: Building, rate: int, other: int) -> Rule:
    """The first spaceship to arrive wins the game, and none can be built before {building}."""
    fast = BuildRate(city, rate), 2 * rate >= greatest(other, BuildRate(ANY, other))
    return when(
        OpensSpace(building),
        CanBuild(city, building),
        either(when(*fast), Producing(city, building)),
    ).then(*empire_plan(Build(city, building), "spaceship", 8))


@pack.rule
def shipyard(
    city: City,
    part: Building,
    building: Building,
    left: int,
    rate: int,
    other: City,
    its_rate: int,
) -> Rule:
    """A spaceship wins the game, and {part} can be built only in a city with {building}."""
    ready = count(CityAt(other, ANY), absent(MissingBuilding(other, part, ANY)))
    faster = count(
        MissingBuilding(other, part, building),
        BuildRate(other, its_rate),
        (its_rate > rate) | ((its_rate == rate) & (other < city)),
    )
    return when(
        ShipLacks(part, ANY, ANY),
        ShipResearch(left),
        left <= YARD_TURNS,
        MissingBuilding(city, part, building),
        CanBuild(city, building),
        BuildRate(city, rate),
        ready + faster < YARDS,
    ).then(*empire_plan(Build(city, building), "spaceship", 1))


@pack.rule
def build_part(city: City, building: Building, lacking: int, weight: int) -> Rule:
    """The first spaceship to arrive wins the game, and ours lacks {lacking} of {building}."""
    action, need = Build(city, building), EmpireNeed("spaceship", lacking, weight)
    return when(ShipLacks(building, lacking, weight), CanBuild(city, building)).then(
        Plan(action), PlanNeed(action, need), PlanBenefit(action, 1, "spaceship")
    )


@pack.rule
def save_for_the_ship(building: Building, city: City, item: Building) -> Rule:
    """The gold is kept for {building}, since the first spaceship to arrive wins the game."""
    action = Buy(city, item)
    return when(
        of_the_race(building),
        Producing(ANY, building),
        ShipResearch(0),
        Plan(action),
        absent(of_the_race(item)),
        absent(PlanNeed(action, CityBuildNeed(city, ANY, ANY, 10))),
    ).then(Not(Chosen(action)))


@pack.rule
def launch() -> Rule:
    """Our spaceship is complete, and the first to arrive wins the game."""
    return when(ShipCanFly(), absent(ShipLacks(ANY, ANY, ANY))).then(
        *empire_plan(LaunchSpaceship(), "spaceship", 9)
    )
