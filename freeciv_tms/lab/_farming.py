"""The game of Hinrichs and Forbus (2007), section 3: one city, where only placement matters.

The city is founded on the start tile and mints coinage. Whatever the server does to its workers is
undone before the placer sees it: a new citizen arrives idle, and a famine takes the newest worker.
"""

import contextlib
import random
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from freeciv_tms import rules
from freeciv_tms.advisor import Advisor
from freeciv_tms.client import (
    Arrange,
    Client,
    FoundCity,
    Order,
    Produce,
    ResearchGoal,
    connect,
    private_server,
)
from freeciv_tms.economy import Economy
from freeciv_tms.facts import Plan, Reassign
from freeciv_tms.game import City, Game
from freeciv_tms.lab._experiment import LabError
from freeciv_tms.learning import Learner

Position = tuple[int, int]
Land = Counter[tuple[str, frozenset[str]]]

SETTINGS: dict[str, int | str] = {
    "size": 1,
    "topology": "",  # square tiles, and so the paper's city of 21
    "startunits": "cddd",  # a settler, and soldiers enough to keep unrest out of the experiment
    "huts": 0,
    "animals": 0,
    "barbarians": "DISABLED",
    "disasters": 0,
}

# Reading the usual five hundred nations is most of a server's work in so short a game.
NATIONS = """
[nset_core]
name = "Core"
rule_name = "core"
description = "The one nation of this experiment."
[ngroup_barbarian]
name = "Barbarian"
match = 0
[nation_farmers]
name = "Farmer"
plural = "Farmers"
groups = "Core"
legend = "They live by the land."
leaders = {{ "name", "sex"
  "Ceres", "Female"
}}
flag = "unknown"
flag_alt = "-"
style = "European"
init_government = "{government}"
cities = "{city}"
"""


class Harvest(NamedTuple):
    """How a game ended. `food` is what the city grew in the last turn, before eating."""

    food: int
    surplus: int
    size: int
    famines: int


class Farm:
    """Our one city on a running server, with its workers where we last put them."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self.workers: list[Position] = []  # oldest first

    @property
    def game(self) -> Game:
        return self._client.game

    @property
    def city(self) -> City:
        [city] = self.game.cities.values()
        return city

    @property
    def tiles(self) -> list[Position]:
        """The tiles around the centre."""
        around = self.game.map.grid.within(self.city.position, self.city.radius_sq)
        return sorted(tile for tile in around if tile != self.city.position)

    @property
    def land(self) -> Land:
        """How many tiles it has of each terrain and extras."""
        tiles = (self.game.map.tiles[position] for position in self.tiles)
        return Counter((tile.terrain, tile.extras) for tile in tiles)

    def employ(self, workers: list[Position]) -> None:
        """Work these tiles, as far as there are citizens, and leave the others idle."""
        city = self.city
        self.workers = workers[: city.size]
        self.order(Arrange(city.id, frozenset(self.workers)))

    def order(self, order: Order) -> None:
        if not (outcome := self._client.give(order)):
            raise LabError(f"the server would not take {order}: {outcome.reason}")

    def play(self, place: "Placer", turns: int) -> Harvest:
        famines = 0
        place(self)
        for _ in range(turns - 1):
            size = self.city.size
            self._client.end_turn()
            if not self.game.cities:
                return Harvest(food=0, surplus=0, size=0, famines=famines + 1)
            famines += self.city.size < size
            self.employ(self.workers)
            place(self)
        [figures] = self._client.figures().values()
        surplus = figures["surplus"]["food"]
        return Harvest(surplus + figures["usage"]["food"], surplus, self.city.size, famines)


Placer = Callable[[Farm], None]


@contextlib.contextmanager
def farm(seed: int, government: str, program: str | None) -> Iterator[Farm]:
    """A new city on the map of this seed, with its one citizen idle."""
    nations = NATIONS.format(government=government, city=f"Farm {seed}")
    data = {"default/nationlist.ruleset": nations}
    with (
        private_server(seed=seed, settings=SETTINGS, data=data, program=program) as server,
        connect(server.port) as client,
    ):
        client.start()
        if client.game.player.government != government:
            raise LabError("the server ignored our nation: put '.' first in FREECIV_DATA_PATH")
        site = Farm(client)
        site.order(FoundCity(min(site.game.units)))
        site.order(Produce(site.city.id, "Coinage"))
        site.order(ResearchGoal("The Republic"))
        site.employ([])
        yield site


def by_learning(learner: Learner, site: Farm) -> Placer:
    """Each turn the learner may make one move in this city, and is shown what came of it."""
    advisor = Advisor(site.game, [rules.workers], observers=(), forecasts=())
    proposals = advisor.plans()

    def look() -> None:
        nonlocal proposals
        if advisor.update(site.game).only(Plan):  # gathering them is most of a quiet turn's cost
            proposals = advisor.plans()

    def place(site: Farm) -> None:
        look()
        for proposal in learner(proposals, advisor.kb):
            move = proposal.action
            assert isinstance(move, Reassign)
            stay = [tile for tile in site.workers if tile != move.old]
            site.employ([*stay, move.new] if isinstance(move.new, tuple) else stay)
            look()
            learner.review(advisor.kb)

    return place


def at_random(chance: random.Random) -> Placer:
    """Each new citizen goes to any free tile, and stays there."""

    def place(site: Farm) -> None:
        if len(site.workers) < site.city.size:
            free = [tile for tile in site.tiles if tile not in site.workers]
            site.employ([*site.workers, chance.choice(free)])

    return place


def at_best(site: Farm) -> None:
    """The citizens work the tiles that give most food, by the exact model."""
    if len(site.workers) < site.city.size:
        model = Economy(site.game).city(site.city.id)
        site.employ(sorted(site.tiles, key=lambda tile: -model.tile_yield(tile).food))
