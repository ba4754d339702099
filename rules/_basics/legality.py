"""What each city can produce, and the soldiers that it has and could have."""

from freeciv_tms.engine import ANY, Rule, absent, best, count, when
from freeciv_tms.facts import (
    Barred,
    BestDefender,
    Building,
    BuildingKind,
    CanBuild,
    CanTrain,
    CheapestSoldier,
    City,
    CityAt,
    DefenceStrength,
    Defenders,
    HasBuilding,
    Knows,
    MissingBuilding,
    MissingTech,
    Obsolete,
    OwnUnit,
    ReplacedBy,
    Requires,
    RequiresBuilding,
    ShieldCost,
    Suits,
    Tech,
    Tile,
    Trainable,
    Unit,
    UnitAt,
    UnitRole,
    UnitType,
    WonderBuilt,
)
from freeciv_tms.rules._basics.pack import pack


@pack.rule
def missing_tech(item: Building | UnitType, tech: Tech) -> Rule:
    """{item} requires {tech}, which we do not know."""
    return when(
        ShieldCost(item, ANY),
        Requires(item, tech),
        absent(Knows(tech)),
    ).then(MissingTech(item, tech))


@pack.rule
def missing_building(city: City, item: Building | UnitType, building: Building) -> Rule:
    """{item} requires {building}, which {city} lacks."""
    return when(
        RequiresBuilding(item, building),
        CityAt(city, ANY),
        absent(HasBuilding(city, building)),
    ).then(MissingBuilding(city, item, building))


@pack.rule
def suits(city: City, building: Building) -> Rule:
    """{city} lacks {building}, and has what it takes other than technology."""
    return when(
        BuildingKind(building, ANY),
        CityAt(city, ANY),
        absent(HasBuilding(city, building)),
        absent(WonderBuilt(building)),
        absent(Obsolete(city, building)),
        absent(MissingBuilding(city, building, ANY)),
        absent(Barred(city, building, ANY)),
    ).then(Suits(city, building))


@pack.rule
def can_build(city: City, building: Building) -> Rule:
    """{building} suits {city}, and we know the technology for it."""
    return when(
        Suits(city, building),
        absent(MissingTech(building, ANY)),
    ).then(CanBuild(city, building))


@pack.rule
def can_train(city: City, unit_type: UnitType, successor: UnitType) -> Rule:
    """{city} has what {unit_type} takes, and nothing has replaced it."""
    return when(
        Trainable(unit_type),
        absent(MissingTech(unit_type, ANY)),
        CityAt(city, ANY),
        absent(MissingBuilding(city, unit_type, ANY)),
        absent(Barred(city, unit_type, ANY)),
        absent(
            ReplacedBy(unit_type, successor),
            absent(MissingTech(successor, ANY)),
            absent(Barred(city, successor, ANY)),
        ),
    ).then(CanTrain(city, unit_type))


@pack.rule
def best_defender(
    city: City, unit_type: UnitType, kind: UnitType, strength: int, cost: int
) -> Rule:
    """No defender that {city} can train is stronger than {unit_type}."""
    trainable = UnitRole(kind, "defender"), CanTrain(city, kind), ShieldCost(kind, cost)
    strongest = best(kind, (strength, -cost), *trainable, DefenceStrength(kind, strength))
    return when(CityAt(city, ANY), unit_type == strongest).then(BestDefender(city, unit_type))


@pack.rule
def cheapest_soldier(city: City, unit_type: UnitType, kind: UnitType, cost: int) -> Rule:
    """No defender costs {city} fewer shields than {unit_type}."""
    cheapest = best(
        kind, -cost, UnitRole(kind, "defender"), CanTrain(city, kind), ShieldCost(kind, cost)
    )
    return when(CityAt(city, ANY), unit_type == cheapest).then(CheapestSoldier(city, unit_type))


@pack.rule
def defenders(city: City, tile: Tile, unit: Unit, unit_type: UnitType) -> Rule:
    """The soldiers standing in {city} are counted."""
    soldiers = count(UnitAt(unit, tile), OwnUnit(unit, unit_type), UnitRole(unit_type, "soldier"))
    return when(CityAt(city, tile)).then(Defenders(city, soldiers))
