"""The "empire" workload: a synthetic game of city management, and its rules in plain Python.

Facts are tuples that start with the name of their relation, and so are the two actions.
"""

import random
from collections import defaultdict
from typing import NamedTuple

KINDS = ["food", "shields", "trade", "science", "happy", "defense"]
WORKS = ["irrigate", "mine", "road"]
TILES = 21
ARITY = {
    "Terrain": 3, "Tile": 3, "Improvement": 5, "Building": 4, "Effect": 3, "Wants": 2,
    "Known": 1, "CitySize": 2, "CityGoal": 2, "Worked": 2, "Has": 2, "Improved": 3,
}  # fmt: skip


class Step(NamedTuple):
    tell: list
    retract: list


class Empire:
    """Draws the first step, which loads every fact, and then one step a turn."""

    def __init__(self, cities, seed=1):
        self.random = draw = random.Random(seed)
        self.terrains = [f"terrain{n}" for n in range(8)]
        self.buildings = [f"building{n}" for n in range(40)]
        self.goals = [f"goal{n}" for n in range(5)]
        techs = [f"tech{n}" for n in range(80)]
        self.unlocks = {building: draw.choice(techs) for building in self.buildings}
        self.known = draw.sample(techs, 48)
        self.static = self._ruleset()
        self.dynamic = []
        for city in range(cities):
            self.static += [("Tile", city, n, draw.choice(self.terrains)) for n in range(TILES)]
            self.dynamic += self._city(city)
        self._present = set(self.dynamic)

    def _ruleset(self):
        draw, facts = self.random, []
        for terrain in self.terrains:
            facts.append(("Terrain", terrain, draw.randint(0, 3), draw.randint(0, 2)))
            for work in draw.sample(WORKS, 2):
                kind, gain, turns = (
                    KINDS[WORKS.index(work)],
                    draw.randint(1, 2),
                    draw.randint(2, 10),
                )
                facts.append(("Improvement", terrain, work, kind, gain, turns))
        for building, tech in self.unlocks.items():
            facts.append(("Building", building, 10 * draw.randint(3, 20), draw.randint(0, 4), tech))
            for kind in draw.sample(KINDS, draw.randint(1, 2)):
                facts.append(("Effect", building, kind, draw.randint(1, 5)))
        return facts + [("Wants", g, kind) for g in self.goals for kind in draw.sample(KINDS, 2)]

    def _city(self, city):
        draw = self.random
        size = draw.randint(2, 14)
        jobs = [(tile, work) for tile in range(TILES) for work in WORKS]
        return [
            ("CitySize", city, size),
            ("CityGoal", city, draw.choice(self.goals)),
            *(("Worked", city, tile) for tile in draw.sample(range(TILES), size + 1)),
            *(("Has", city, building) for building in draw.sample(self.buildings, 8)),
            *(("Improved", city, *job) for job in draw.sample(jobs, 6)),
        ]

    def _another(self, relation, city):
        draw = self.random
        fields = {
            "CitySize": lambda: (draw.randint(2, 14),),
            "CityGoal": lambda: (draw.choice(self.goals),),
            "Worked": lambda: (draw.randrange(TILES),),
            "Has": lambda: (draw.choice(self.buildings),),
            "Improved": lambda: (draw.randrange(TILES), draw.choice(WORKS)),
        }[relation]
        while (fact := (relation, city, *fields())) in self._present:
            pass
        return fact

    def load(self):
        return Step([*self.static, *(("Known", tech) for tech in self.known), *self.dynamic], [])

    def turn(self, number):
        step = Step([], [])
        for place in self.random.sample(range(len(self.dynamic)), len(self.dynamic) // 20):
            old = self.dynamic[place]
            self.dynamic[place] = new = self._another(*old[:2])
            self._present.add(new)
            step.retract.append(old)
            step.tell.append(new)
        self._present.difference_update(step.retract)
        useful = sorted(set(self.unlocks.values()))
        unknown = [tech for tech in useful if tech not in self.known]
        if number % 4 == 0 and unknown:
            self.known.append(self.random.choice(unknown))
            step.tell.append(("Known", self.known[-1]))
        if number % 20 == 10:
            self.known.remove(lost := self.random.choice([t for t in useful if t in self.known]))
            step.retract.append(("Known", lost))
        return step


def steps(cities, turns=20):
    empire = Empire(cities)
    return [empire.load(), *(empire.turn(number) for number in range(1, turns + 1))]


def recompute(facts):
    """Every Plan, PlanCost, PlanBenefit and PlanTime that follows from the facts."""
    of = defaultdict(list)
    for fact in facts:
        of[fact[0]].append(fact[1:])
    terrain_of = {(city, tile): terrain for city, tile, terrain in of["Tile"]}
    yields = {terrain: (food, shields) for terrain, food, shields in of["Terrain"]}
    known, has, improved = set(of["Known"]), set(of["Has"]), set(of["Improved"])
    prices = {b: (cost, upkeep) for b, cost, upkeep, tech in of["Building"] if (tech,) in known}
    worked, wants = _grouped(of["Worked"]), _grouped(of["Wants"])
    works, goals = _grouped(of["Improvement"]), dict(of["CityGoal"])
    effects = _grouped((kind, b, amount) for b, kind, amount in of["Effect"] if b in prices)
    out = set()
    for city, size in of["CitySize"]:
        tiles = [(tile, terrain_of[city, tile]) for (tile,) in worked[city]]
        food = sum(yields[terrain][0] for _, terrain in tiles)
        shields = sum(yields[terrain][1] for _, terrain in tiles)
        needs = {kind for (kind,) in wants[goals[city]]}
        needs.update(["food"] * (food < 2 * size), ["shields"] * (shields < size))
        for kind in needs:
            for building, amount in effects[kind]:
                if (city, building) not in has:
                    action, (cost, upkeep) = ("Build", building), prices[building]
                    out.add(("Plan", city, action))
                    out.add(("PlanCost", city, action, cost + 10 * upkeep))
                    out.add(("PlanBenefit", city, action, kind, amount * size))
                    out.add(("PlanTime", city, action, (cost + shields) // (shields + 1)))
        for tile, terrain in tiles:
            for work, kind, _, turns in works[terrain]:
                if kind in needs and (city, tile, work) not in improved:
                    out.add(("Plan", city, ("Improve", tile, work)))
                    out.add(("PlanCost", city, ("Improve", tile, work), 5 * turns))
    return out


def _grouped(rows):
    groups = defaultdict(list)
    for row in rows:
        groups[row[0]].append(row[1:])
    return groups


class Player:
    """One engine playing the workload. Only `play` is timed.

    `prepare` puts a step into the form that the engine's users would have in hand, and `read` turns
    what `play` returns into the outputs that were added and removed, as tuples.
    """

    def prepare(self, step):
        return step

    def read(self, result):
        return result


class Recomputing(Player):
    """An engine that works its outputs out afresh at every step."""

    def __init__(self):
        self.facts, self.outputs = set(), set()

    def play(self, step):
        self.facts.difference_update(step.retract)
        self.facts.update(step.tell)
        old, self.outputs = self.outputs, self.solve(step)
        return self.outputs - old, old - self.outputs


class PlainPython(Recomputing):
    def solve(self, step):
        return recompute(self.facts)
