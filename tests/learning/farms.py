"""A city with made-up yields, which a learner sees only through facts."""

from freeciv_tms import rules
from freeciv_tms.advisor import Proposal
from freeciv_tms.engine import KnowledgeBase
from freeciv_tms.facts import (
    CityAt,
    CitySize,
    Employs,
    Entertains,
    FoodStock,
    FreeTile,
    GranarySize,
    HasExtra,
    Plan,
    Surplus,
    TileTerrain,
    Turn,
    Works,
)

# No ruleset has these figures, so nothing but trying can tell them.
FOOD = {"Desert": 2, "Hills": 1, "Grassland": 0, "Swamp": 0, "Gems": 2, "River": 0, "Road": 0}
CENTRE = (99, 99)


class Farm:
    def __init__(self, name, *land, size=1, stock=0, worked=()):
        self.name, self.size, self.stock, self.turn = name, size, stock, 1
        self.land = {(len(name), row): kind.split() for row, kind in enumerate(land)}
        self.worked = [(len(name), row) for row in worked]
        self.kb = KnowledgeBase(rules.workers)

    @property
    def crops(self):
        return sorted(" ".join(self.land[tile]) for tile in self.worked)

    def facts(self):
        name, food = self.name, sum(FOOD[part] for t in self.worked for part in self.land[t])
        yield from (Turn(self.turn), CityAt(name, CENTRE), Works(name, CENTRE), Entertains("elvis"))
        yield from (CitySize(name, self.size), FoodStock(name, self.stock), GranarySize(name, 20))
        yield Surplus(name, "food", 2 + food - 2 * self.size)
        if idle := self.size - len(self.worked):
            yield Employs(name, "elvis", idle)
        for tile, (terrain, *extras) in self.land.items():
            yield (Works if tile in self.worked else FreeTile)(name, tile)
            yield TileTerrain(tile, terrain)
            yield from (HasExtra(tile, extra) for extra in extras)

    def ask(self, learner):
        self.kb.replace("farm", self.facts())
        blank = {"city_id": 1, "pack": "", "turns": 0, "needs": (), "reason": "", "worth": 0}
        proposals = [
            Proposal(action=plan.action, city=self.name, costs={}, benefits={}, **blank)
            for plan in self.kb.query(Plan)
        ]
        return learner(proposals, self.kb)

    def obey(self, move):
        self.worked = [
            tile for tile in (*self.worked, move.new) if tile in self.land.keys() - {move.old}
        ]

    def play(self, learner, turns=1):
        """Do as the learner says for some turns, and return its reasons."""
        reasons = []
        for _ in range(turns):
            for proposal in self.ask(learner):
                reasons.append(proposal.reason)
                self.obey(proposal.action)
            self.kb.replace("farm", self.facts())
            learner.review(self.kb)
            self.turn += 1
        return reasons
