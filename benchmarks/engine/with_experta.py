"""The empire workload on experta. It cannot withdraw a conclusion, so each step runs it afresh."""

from collections import Counter

from benchmarks.engine.empire import ARITY, Recomputing
from freeciv_tms.bridges import import_experta

experta = import_experta()
M, NOT, TEST, Rule = experta.MATCH, experta.NOT, experta.TEST, experta.Rule

GIVEN = {name: type(name, (experta.Fact,), {}) for name in ARITY}
Terrain, Tile, Improvement, Building, Effect, Wants, *_dynamic = GIVEN.values()
Known, CitySize, CityGoal, Worked, Has, Improved = _dynamic
Food, Shields, Need, Build, Improve = (
    type(name, (experta.Fact,), {}) for name in ("Food", "Shields", "Need", "Build", "Improve")
)


class Advisor(experta.KnowledgeEngine):
    def __init__(self):
        super().__init__()
        self.food, self.shields, self.outputs = Counter(), Counter(), set()

    @Rule(Worked(M.c, M.t), Tile(M.c, M.t, M.r), Terrain(M.r, M.f, M.s), salience=2)
    def tile_output(self, c, f, s):
        self.food[c] += f
        self.shields[c] += s

    @Rule(CitySize(M.c), salience=1)
    def sums(self, c):
        self.declare(Food(c, self.food[c]), Shields(c, self.shields[c]))

    @Rule(Food(M.c, M.f), CitySize(M.c, M.n), TEST(lambda f, n: f < 2 * n))
    def need_food(self, c):
        self.declare(Need(c, "food"))

    @Rule(Shields(M.c, M.s), CitySize(M.c, M.n), TEST(lambda s, n: s < n))
    def need_shields(self, c):
        self.declare(Need(c, "shields"))

    @Rule(CityGoal(M.c, M.g), Wants(M.g, M.k))
    def need_goal(self, c, k):
        self.declare(Need(c, k))

    @Rule(
        Known(M.h),
        Building(M.b, M.p, M.u, M.h),
        Effect(M.b, M.k),
        Need(M.c, M.k),
        NOT(Has(M.c, M.b)),
    )
    def plan_build(self, c, b):
        self.declare(Build(c, b))
        self.outputs.add(("Plan", c, ("Build", b)))

    @Rule(
        Worked(M.c, M.t),
        Tile(M.c, M.t, M.r),
        Improvement(M.r, M.w, M.k),
        Need(M.c, M.k),
        NOT(Improved(M.c, M.t, M.w)),
    )
    def plan_improve(self, c, t, w):
        self.declare(Improve(c, t, w))
        self.outputs.add(("Plan", c, ("Improve", t, w)))

    @Rule(Build(M.c, M.b), Building(M.b, M.p, M.u))
    def build_cost(self, c, b, p, u):
        self.outputs.add(("PlanCost", c, ("Build", b), p + 10 * u))

    @Rule(Improve(M.c, M.t, M.w), Tile(M.c, M.t, M.r), Improvement(M.r, M.w, M.k, M.g, M.n))
    def improve_cost(self, c, t, w, n):
        self.outputs.add(("PlanCost", c, ("Improve", t, w), 5 * n))

    @Rule(Build(M.c, M.b), Effect(M.b, M.k, M.a), Need(M.c, M.k), CitySize(M.c, M.n))
    def build_benefit(self, c, b, k, a, n):
        self.outputs.add(("PlanBenefit", c, ("Build", b), k, a * n))

    @Rule(Build(M.c, M.b), Building(M.b, M.p), Shields(M.c, M.s))
    def build_time(self, c, b, p, s):
        self.outputs.add(("PlanTime", c, ("Build", b), (p + s) // (s + 1)))


class Experta(Recomputing):
    def solve(self, step):
        advisor = Advisor()
        advisor.reset()
        advisor.declare(*(GIVEN[name](*fields) for name, *fields in self.facts))
        advisor.run()
        return advisor.outputs
