"""Defenders and walls: for empty cities, against raids, and against a war that is feared.

The chance of war comes from the opponent model, through an observer.
"""

import attrs

from freeciv_tms.engine import (
    ANY,
    Fact,
    Pack,
    Rule,
    absent,
    best,
    computed,
    count,
    either,
    greatest,
    least,
    when,
)
from freeciv_tms.facts import (
    AttackStrength,
    BestDefender,
    Build,
    Building,
    BuildingKind,
    CanBuild,
    CanTrain,
    CeaseFireEnds,
    CheapestSoldier,
    City,
    CityAt,
    CityBuildNeed,
    Contender,
    CostToBuy,
    DefenceBonus,
    DefenceStrength,
    Defenders,
    EnemyApproach,
    Exposed,
    FallRisk,
    GoldReserve,
    MissingTech,
    NearestCity,
    OwnUnit,
    Plan,
    PlanBenefit,
    PlanNeed,
    Player,
    Purpose,
    Raided,
    Relation,
    ResearchRequest,
    ResearchTime,
    RivalDistance,
    SharesLand,
    ShieldCost,
    SoldiersNear,
    Suits,
    Tech,
    TechsAway,
    Threat,
    Tile,
    Train,
    Trainable,
    Unit,
    UnitRole,
    UnitType,
    WarAlarm,
    WarRisk,
    WarSigns,
)
from freeciv_tms.rules._shapes import city_plan, empire_plan, research_plan

pack = Pack("defence")

BORDER_STEPS = pack.setting(
    "border_steps", 6, 0, 50, "An empty city this near a rival's is defended first."
)
RAID_TURNS = pack.setting(
    "raid_turns", 2, 0, 6, "A city is raided if enemies could be in it this soon."
)
FRONT_DEPTH = pack.setting(
    "front_depth", 2, 0, 50, "Cities this much further from a threat than the nearest are exposed."
)
THREAT_STEPS = pack.setting(
    "threat_steps", 12, 0, 100, "A rival's cities threaten none that are further away."
)
GARRISON = pack.setting("garrison", 2, 1, 20, "The soldiers that an exposed city should hold.")
CEASE_FIRE_NOTICE = pack.setting(
    "cease_fire_notice", 5, 0, 20, "A cease-fire is a threat this many turns before its end."
)
SERIOUS_WEIGHT = pack.setting(
    "serious_weight", 4, 0, 10, "The least weight of a threat that cities arm against."
)
PRESSING_WEIGHT = pack.setting(
    "pressing_weight", 7, 0, 10, "Under a threat of less weight, one soldier is enough."
)
INTERIOR_WEIGHT = pack.setting(
    "interior_weight", 2, 0, 9, "The weight of a defender for an empty city far from rivals."
)
URGENT_RISK = pack.setting(
    "urgent_risk", 30, 1, 100, "This chance in percent that a city falls is an emergency."
)
ARMING_RISK = pack.setting(
    "arming_risk", 15, 1, 100, "At this chance in percent of falling, a city trains a defender."
)
CHEST = pack.setting("war_chest", 80, 0, 5000, "The gold that is kept while we have enemies.")
TECHS_AHEAD = pack.setting(
    "techs_ahead", 3, 0, 20, "A better defender is sought this many discoveries ahead."
)
TECH_PROGRESS = pack.setting(
    "tech_progress", 60, 0, 10000, "The progress, for each city, of a tech for a better defender."
)


@attrs.frozen
class Menaced(Fact):
    """{city} is menaced by {player} (weight {weight})."""

    city: City
    player: Player
    weight: int


def can_build_walls(city: City, building: Building, percent: int) -> tuple[Fact, ...]:
    kind = BuildingKind(building, "improvement")
    return DefenceBonus(building, percent), kind, CanBuild(city, building)


# Empty cities


@pack.rule
def defend_border(city: City, unit_type: UnitType, player: Player, steps: int) -> Rule:
    """{city} is empty, and only {steps} steps from a city of {player}."""
    return when(
        Defenders(city, 0),
        RivalDistance(city, player, steps),
        steps <= BORDER_STEPS,
        BestDefender(city, unit_type),
    ).then(*city_plan(Train(city, unit_type), "defence", 9))


@pack.rule
def defend_interior(city: City, unit_type: UnitType) -> Rule:
    """{city} is empty, and we have rivals."""
    return when(Defenders(city, 0), count(Contender(ANY)) > 0, BestDefender(city, unit_type)).then(
        *city_plan(Train(city, unit_type), "defence", INTERIOR_WEIGHT)
    )


# Raids


@pack.rule
def raided(city: City, turns: int) -> Rule:
    """Enemies could be in {city} in {turns} turns."""
    return when(EnemyApproach(city, turns), turns <= RAID_TURNS).then(Raided(city))


@attrs.frozen
class InPeril(Fact):
    """{city} may fall within a turn or two."""

    city: City


@pack.rule
def in_peril(city: City, percent: int, turns: int) -> Rule:
    """Enemies are near {city}, and it has too few soldiers to be safe from them."""
    weak = when(FallRisk(city, percent, ANY), percent >= URGENT_RISK, turns <= 1)
    return when(Raided(city), EnemyApproach(city, turns), either(Defenders(city, 0), weak)).then(
        InPeril(city)
    )


@pack.rule
def strengthen(city: City, percent: int, unit_type: UnitType) -> Rule:
    """The enemies near {city} have a {percent}% chance to take it."""
    return when(
        FallRisk(city, percent, ANY), percent >= ARMING_RISK, BestDefender(city, unit_type)
    ).then(*city_plan(Train(city, unit_type), "defence", 9))


@pack.rule
def walls_against_a_raid(city: City, chance: int, building: Building, percent: int) -> Rule:
    """The enemies near {city} have a {chance}% chance to kill a defender, whom {building} would
    make {percent}% stronger."""
    action = Build(city, building)
    return when(
        FallRisk(city, ANY, chance),
        chance >= URGENT_RISK,
        *can_build_walls(city, building, percent),
    ).then(Plan(action), PlanNeed(action, Purpose("defence", 9)))


@pack.rule
def war_chest() -> Rule:
    """We have enemies, and a city may have to buy a defender at once."""
    return when(count(either(Relation(ANY, "War"), Menaced(ANY, ANY, ANY))) > 0).then(
        GoldReserve(CHEST)
    )


@pack.rule
def defender_to_buy(
    city: City, unit_type: UnitType, kind: UnitType, strength: int, gold: int
) -> Rule:
    """{city} may fall to the enemies near it; {unit_type} is the best that our gold buys."""
    affordable = CostToBuy(city, kind, gold), UnitRole(kind, "defender"), CanTrain(city, kind)
    return when(
        InPeril(city),
        unit_type == best(kind, (strength, -gold), *affordable, DefenceStrength(kind, strength)),
    ).then(*city_plan(Train(city, unit_type), "defence", 10))


@pack.rule
def quickest_soldier(city: City, unit_type: UnitType) -> Rule:
    """Enemies are near {city}, which is empty; {unit_type} is the soonest soldier to be had."""
    return when(Raided(city), Defenders(city, 0), CheapestSoldier(city, unit_type)).then(
        *city_plan(Train(city, unit_type), "defence", 9)
    )


# War


@computed
def gravity(percent: int) -> int:
    """From 1 for a slight chance of war to 8 for a likely one; never an emergency."""
    return min(8, 1 + percent // 8)


@computed
def in_words(percent: int) -> str:
    return "a small" if percent < 20 else "a fair" if percent < 50 else "a good"


@pack.rule
def war_foreseen(player: Player, percent: int, alarm: int, signs: str, size: str) -> Rule:
    """There is {size} chance ({percent}%) that {player} declares war within ten turns: {signs}."""
    return when(
        WarRisk(player, percent),
        WarAlarm(alarm),
        percent >= alarm,
        WarSigns(player, signs),
        size == in_words(percent),
    ).then(Threat(player, gravity(percent)))


@pack.rule
def cease_fire_ending(player: Player, turns: int) -> Rule:
    """Our cease-fire with {player} ends in {turns} turns."""
    return when(CeaseFireEnds(player, turns), turns <= CEASE_FIRE_NOTICE).then(Threat(player, 5))


@pack.rule
def invasion(player: Player) -> Rule:
    """We are at war with {player}, whose soldiers are near our cities."""
    return when(Relation(player, "War"), SoldiersNear(ANY, player, ANY)).then(Threat(player, 7))


@pack.rule
def hostile_neighbour(player: Player, city: City, steps: int) -> Rule:
    """We are at war with {player}, who can reach us by land."""
    near = SharesLand(city, player), RivalDistance(city, player, steps), steps <= THREAT_STEPS
    return when(Relation(player, "War"), count(*near) > 0).then(Threat(player, 6))


@pack.rule
def on_the_front(city: City, player: Player, steps: int, distance: int) -> Rule:
    """{city} is {steps} steps from {player}, and none of our cities is much nearer."""
    return when(
        Threat(player, ANY),
        RivalDistance(city, player, steps),
        steps <= THREAT_STEPS,
        steps <= least(distance, RivalDistance(ANY, player, distance)) + FRONT_DEPTH,
    ).then(Exposed(city, player))


@pack.rule
def soldiers_near(city: City, player: Player, tile: Tile) -> Rule:
    """{player} is a threat, and has soldiers near {city}."""
    return when(Threat(player, ANY), SoldiersNear(tile, player, ANY), CityAt(city, tile)).then(
        Exposed(city, player)
    )


@pack.rule
def menaced(city: City, player: Player, weight: int, other: Player, danger: int) -> Rule:
    """{city} is exposed to no graver threat than {player}."""
    return when(
        Exposed(city, player),
        Threat(player, weight),
        weight == greatest(danger, Exposed(city, other), Threat(other, danger)),
    ).then(Menaced(city, player, weight))


@pack.rule
def garrison(
    city: City, player: Player, weight: int, soldiers: int, lacking: int, unit_type: UnitType
) -> Rule:
    """{player} threatens {city}, whose garrison is {soldiers}; {unit_type} defends it best."""
    wanted = either(
        when(lacking == GARRISON - soldiers, weight >= PRESSING_WEIGHT),
        when(lacking == 1 - soldiers, weight < PRESSING_WEIGHT),
    )
    need = CityBuildNeed(city, "defence", lacking, weight)
    action = Train(city, unit_type)
    return when(
        Menaced(city, player, weight),
        Defenders(city, soldiers),
        wanted,
        lacking > 0,
        weight >= SERIOUS_WEIGHT,
        BestDefender(city, unit_type),
    ).then(need, Plan(action), PlanNeed(action, need))


@pack.rule
def walls_against_a_threat(
    city: City, player: Player, weight: int, building: Building, percent: int
) -> Rule:
    """{player} threatens {city}, and {building} adds {percent}% to its defenders' strength."""
    need, action = Purpose("defence", weight // 2), Build(city, building)
    return when(
        Menaced(city, player, weight),
        weight >= SERIOUS_WEIGHT,
        absent(Defenders(city, 0)),
        *can_build_walls(city, building, percent),
    ).then(Plan(action), PlanNeed(action, need))


@pack.rule
def worth_of_walls(city: City, building: Building, percent: int, soldiers: int) -> Rule:
    """{building} adds {percent}% to the strength of the garrison of {city}, which is {soldiers}."""
    action = Build(city, building)
    return when(
        either(Menaced(city, ANY, ANY), FallRisk(city, ANY, ANY)),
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
        weight >= SERIOUS_WEIGHT,
        DefenceBonus(building, ANY),
        BuildingKind(building, "improvement"),
        Suits(city, building),
        MissingTech(building, tech),
    ).then(ResearchRequest(city, tech, weight // 2))


@pack.rule
def train_attacker(
    city: City,
    player: Player,
    weight: int,
    soldiers: int,
    unit_type: UnitType,
    kind: UnitType,
    strength: int,
    cost: int,
    unit: Unit,
    its_strength: int,
) -> Rule:
    """{player} threatens {city}. {unit_type} there could strike besiegers, who defend badly."""
    to_be_had = CanTrain(city, kind), UnitRole(kind, "soldier"), ShieldCost(kind, cost)
    has_one = NearestCity(unit, city, 0), OwnUnit(unit, kind), AttackStrength(kind, its_strength)
    action = Train(city, unit_type)
    return when(
        Menaced(city, player, weight),
        EnemyApproach(city, ANY),
        Defenders(city, soldiers),
        soldiers >= GARRISON,
        unit_type == best(kind, (strength, -cost), *to_be_had, AttackStrength(kind, strength)),
        AttackStrength(unit_type, strength),
        absent(*has_one, 3 * its_strength >= 2 * strength),
    ).then(*empire_plan(action, "defence", weight))


@pack.rule
def research_defenders(
    kind: UnitType,
    strength: int,
    tech: Tech,
    steps: int,
    turns: int,
    ours: UnitType,
    now: int,
    weight: int,
) -> Rule:
    """{kind} would defend our cities much better, but needs {tech}."""
    gravest = 1 + SERIOUS_WEIGHT * (count(Menaced(ANY, ANY, weight), weight >= SERIOUS_WEIGHT) > 0)
    cities = count(CityAt(ANY, ANY))
    return when(
        count(Contender(ANY)) > 0,
        UnitRole(kind, "defender"),
        Trainable(kind),
        DefenceStrength(kind, strength),
        2 * strength >= 3 * greatest(now, BestDefender(ANY, ours), DefenceStrength(ours, now)),
        MissingTech(kind, tech),
        TechsAway(tech, steps),
        steps <= TECHS_AHEAD,
        ResearchTime(tech, turns),
    ).then(*research_plan(tech, turns, TECH_PROGRESS * gravest * cities))
