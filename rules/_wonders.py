"""Great wonders, valued by what they add to the output and order of all our cities."""

from freeciv_tms.engine import ANY, Pack, Rule, count, greatest, total, when
from freeciv_tms.facts import (
    Build,
    Building,
    BuildingKind,
    BuildRate,
    CanBuild,
    City,
    Gain,
    Plan,
    PlanBenefit,
    ShieldCost,
    WonderGain,
)

pack = Pack("wonders")

WONDER_TURNS = 60
"""No wonder is begun that would take longer."""


@pack.rule
def wonder(
    city: City, building: Building, rate: int, pace: int, shields: int, other: City, gain: int
) -> Rule:
    """No city builds faster than {city}, and {building} would serve the empire."""
    action = Build(city, building)
    elsewhere = total(gain, WonderGain(other, building, gain), other != city)
    return when(
        BuildRate(city, rate),
        rate == greatest(pace, BuildRate(ANY, pace)),
        CanBuild(city, building),
        BuildingKind(building, "great wonder"),
        ShieldCost(building, shields),
        shields <= WONDER_TURNS * rate,
        elsewhere + count(Gain(action, ANY, ANY)) > 0,
    ).then(Plan(action))


@pack.rule
def wonder_benefit(city: City, building: Building, other: City, gain: int) -> Rule:
    """{building} serves other cities than {city} too."""
    action = Build(city, building)
    elsewhere = total(gain, WonderGain(other, building, gain), other != city)
    return when(BuildingKind(building, "great wonder"), Plan(action), elsewhere > 0).then(
        PlanBenefit(action, elsewhere, "empire")
    )
