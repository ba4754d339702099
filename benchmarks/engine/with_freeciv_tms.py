"""The empire workload on this engine, through its public API, with attrs facts in and out."""

import attrs

from benchmarks.engine.empire import Player, Step
from freeciv_tms.engine import ANY, Fact, KnowledgeBase, Pack, Term, absent, total, when


def _define(name, fields, base=Fact):
    return attrs.make_class(name, fields.split(), bases=(base,), frozen=True, slots=True)


Terrain = _define("Terrain", "terrain food shields")
Tile = _define("Tile", "city tile terrain")
Improvement = _define("Improvement", "terrain work kind gain turns")
Building = _define("Building", "building cost upkeep tech")
Effect = _define("Effect", "building kind amount")
Wants = _define("Wants", "goal kind")
Known = _define("Known", "tech")
CitySize = _define("CitySize", "city size")
CityGoal = _define("CityGoal", "city goal")
Worked = _define("Worked", "city tile")
Has = _define("Has", "city building")
Improved = _define("Improved", "city tile work")
TileOutput = _define("TileOutput", "city tile food shields")
Food = _define("Food", "city amount")
Shields = _define("Shields", "city amount")
CityNeed = _define("CityNeed", "city kind")
Plan = _define("Plan", "city action")
PlanCost = _define("PlanCost", "city action cost")
PlanBenefit = _define("PlanBenefit", "city action kind amount")
PlanTime = _define("PlanTime", "city action turns")
Build = _define("Build", "building", Term)
Improve = _define("Improve", "tile work", Term)

pack = Pack("empire")


@pack.rule
def tile_output(city, tile, terrain, food, shields):
    return when(
        Worked(city, tile), Tile(city, tile, terrain), Terrain(terrain, food, shields)
    ).then(TileOutput(city, tile, food, shields))


@pack.rule
def city_food(city, food):
    return when(CitySize(city, ANY)).then(Food(city, total(food, TileOutput(city, ANY, food, ANY))))


@pack.rule
def city_shields(city, shields):
    return when(CitySize(city, ANY)).then(
        Shields(city, total(shields, TileOutput(city, ANY, ANY, shields)))
    )


@pack.rule
def need_food(city, size, food):
    return when(Food(city, food), CitySize(city, size), food < 2 * size).then(
        CityNeed(city, "food")
    )


@pack.rule
def need_shields(city, size, shields):
    return when(Shields(city, shields), CitySize(city, size), shields < size).then(
        CityNeed(city, "shields")
    )


@pack.rule
def need_goal(city, goal, kind):
    return when(CityGoal(city, goal), Wants(goal, kind)).then(CityNeed(city, kind))


@pack.rule
def plan_build(city, kind, building, tech):
    return when(
        CityNeed(city, kind),
        Effect(building, kind, ANY),
        Building(building, ANY, ANY, tech),
        Known(tech),
        absent(Has(city, building)),
    ).then(Plan(city, Build(building)))


@pack.rule
def plan_improve(city, tile, terrain, work, kind):
    return when(
        Worked(city, tile),
        Tile(city, tile, terrain),
        Improvement(terrain, work, kind, ANY, ANY),
        CityNeed(city, kind),
        absent(Improved(city, tile, work)),
    ).then(Plan(city, Improve(tile, work)))


@pack.rule
def build_cost(city, building, cost, upkeep):
    action = Build(building)
    return when(Plan(city, action), Building(building, cost, upkeep, ANY)).then(
        PlanCost(city, action, cost + 10 * upkeep)
    )


@pack.rule
def improve_cost(city, tile, work, terrain, turns):
    action = Improve(tile, work)
    return when(
        Plan(city, action), Tile(city, tile, terrain), Improvement(terrain, work, ANY, ANY, turns)
    ).then(PlanCost(city, action, 5 * turns))


@pack.rule
def build_benefit(city, building, kind, amount, size):
    action = Build(building)
    return when(
        Plan(city, action),
        Effect(building, kind, amount),
        CityNeed(city, kind),
        CitySize(city, size),
    ).then(PlanBenefit(city, action, kind, amount * size))


@pack.rule
def build_time(city, building, cost, shields):
    action = Build(building)
    return when(
        Plan(city, action), Building(building, cost, ANY, ANY), Shields(city, shields)
    ).then(PlanTime(city, action, (cost + shields) // (shields + 1)))


def _plain(term):
    fields = attrs.astuple(term, recurse=False)
    return (type(term).__name__, *(_plain(f) if isinstance(f, Term) else f for f in fields))


class Ours(Player):
    def __init__(self):
        self.kb = KnowledgeBase(pack)

    def prepare(self, step):
        return Step(*([globals()[name](*fields) for name, *fields in facts] for facts in step))

    def play(self, step):
        changes = self.kb.update(step.tell, step.retract).only(
            Plan, PlanCost, PlanBenefit, PlanTime
        )
        return changes.added, changes.removed

    def read(self, result):
        return [map(_plain, facts) for facts in result]


class OursReplacing(Ours):
    """Hands over the whole world at every step, and leaves it to `replace` to find the changes."""

    def __init__(self):
        super().__init__()
        self.world = {}

    def prepare(self, step):
        for fact in step.retract:
            del self.world[fact]
        self.world.update(zip(step.tell, super().prepare(step).tell, strict=True))
        return self.world.values()

    def play(self, world):
        changes = self.kb.replace("world", world).only(Plan, PlanCost, PlanBenefit, PlanTime)
        return changes.added, changes.removed
