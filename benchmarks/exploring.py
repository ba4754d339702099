"""The turns that one Explorer takes over its island, in three styles, on a private server.

    python -m benchmarks.exploring FIRST_SEED GAMES

No other unit moves, and no city is founded.
"""

import statistics
import sys

from freeciv_tms.agent import Style
from freeciv_tms.client import AutoExplore, Client, Move, connect, private_server
from freeciv_tms.game import Game
from freeciv_tms.lab._intervals import difference
from freeciv_tms.lab._islands import ISLAND, _shores
from freeciv_tms.terrain import Explorers, Exploring, QualitativeMap, Traveller

STYLES = {"default": Style().exploring, "paper": Exploring(), "auto-explore": None}
MOST_TURNS = 120


def explorer_of(game: Game) -> int:
    kinds = game.ruleset.unit_types
    return next(id for id, unit in game.units.items() if "Explorer" in kinds[unit.type].roles)


def walk(client: Client, id: int, known: QualitativeMap, explorers: Explorers) -> None:
    while (unit := client.game.units[id]).moves_left:
        known.update(client.game)
        path = explorers.paths([unit]).get(id)
        if not (path and client.give(Move(id, Traveller(known, unit).today(path)))):
            return


def turns_to_explore(seed: int, style: Exploring | None) -> int:
    with private_server(seed=seed, settings=ISLAND) as server, connect(server.port) as client:
        client.start()
        id, known = explorer_of(client.game), QualitativeMap(client.game)
        home, explorers = client.game.units[id].position, Explorers(known, style)
        for game in client.turns(MOST_TURNS):
            if style:
                walk(client, id, known, explorers)
            elif game.units[id].activity != "explore":
                client.give(AutoExplore(id))
            if _shores(client.game, home) <= client.game.map.tiles.keys():
                return game.turn
    return MOST_TURNS


if __name__ == "__main__":
    first, games = map(int, sys.argv[1:])
    seeds = range(first, first + games)
    turns = {name: [turns_to_explore(n, style) for n in seeds] for name, style in STYLES.items()}
    for name, taken in turns.items():
        more = difference(taken, turns["default"])
        print(f"{name}: {statistics.mean(taken):.1f} turns; more than the default: {more:.1f}")
