"""An experta engine as a pack: it reads the game's facts, proposes plans, and gains `why`.

freeciv-tms advise --pack examples/experta_pack.py
"""

from freeciv_tms import Advisor, load_game, rules
from freeciv_tms.bridges import ExpertaPack, import_experta
from freeciv_tms.facts import Build, Plan, PlanBenefit

import_experta()

from experta import GE, MATCH, NOT, Fact, KnowledgeEngine, Rule  # noqa: E402


# A class with the name of one of the game's facts stands for that fact.
class CitySize(Fact):
    pass


class CanBuild(Fact):
    pass


class Disorder(Fact):
    pass


class Town(Fact):
    """The engine's own fact."""


class Drill(KnowledgeEngine):
    @Rule(CitySize(city=MATCH.city, size=GE(3)), NOT(Disorder(city=MATCH.city)))
    def town(self, city):
        """{city} is an orderly town."""
        self.declare(Town(name=city))

    @Rule(Town(name=MATCH.city), CanBuild(city=MATCH.city, building="Barracks"))
    def barracks(self, city):
        """{city} can spare the shields for Barracks."""
        self.declare(Plan(Build(city, "Barracks")))
        self.declare(PlanBenefit(Build(city, "Barracks"), 2, "defence"))


pack = ExpertaPack(Drill)

if __name__ == "__main__":
    advisor = Advisor(load_game(), packs=[*rules.ALL, pack])
    plan = next(plan for plan in advisor.plans() if plan.pack == "Drill")
    print(advisor.kb.why(Plan(plan.action), depth=3))
