"""A user's pack, as text, for the tests that load, edit and check one."""

WALLS = '''\
import attrs

from freeciv_tms.engine import Fact, Pack, when
from freeciv_tms.facts import Build, CanBuild, Plan, PlanBenefit, RivalDistance

pack = Pack("walls")


@attrs.frozen
class Frontline(Fact):
    """{city} is on the front line."""

    city: str


@pack.rule
def near(city, rival, steps):
    """{city} is only {steps} steps from {rival}."""
    return when(RivalDistance(city, rival, steps), steps <= 4).then(Frontline(city))


@pack.rule
def wall(city):
    """{city} wants walls."""
    action = Build(city, "City Walls")
    return when(Frontline(city), CanBuild(city, "City Walls")).then(
        Plan(action), PlanBenefit(action, 9, "defence")
    )
'''
