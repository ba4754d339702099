"""What `Advisor.update` to the next turn costs, beside a fresh start on that turn.

    python benchmarks/update.py EARLIER LATER [--player P]

Times are CPU seconds in new processes, after the imports and the reading, the least of several.
Freeciv's AI moves citizens, units or rates in nearly every city every turn. The quiet turn stands
for a human's: it is the earlier position a turn on, with only the stocks and the treasury changed.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable

import attrs

from freeciv_tms import Advisor, load_game
from freeciv_tms.economy import Economy
from freeciv_tms.game import Game

RUNS = 3


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def quiet_turn(game: Game) -> Game:
    cities = {
        model.city.id: attrs.evolve(
            model.city,
            food_stock=max(0, model.city.food_stock + model.report.surplus.food),
            shield_stock=max(0, model.city.shield_stock + model.report.surplus.shield),
        )
        for model in Economy(game)
    }
    player = attrs.evolve(game.player, gold=game.player.gold + 1, bulbs=game.player.bulbs + 1)
    return attrs.evolve(game, turn=game.turn + 1, cities=cities, player=player)


def measure(mode: str, earlier: Game, later: Game) -> dict[str, float]:
    if mode == "fresh":
        cold, warm = (seconds(lambda: Advisor(later)) for _ in range(2))
        return {"fresh start": cold, "fresh start, caches warm": warm}
    advisor = Advisor(earlier)
    game = quiet_turn(earlier) if mode == "quiet" else later
    return {f"update, {mode} turn": seconds(lambda: advisor.update(game))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier")
    parser.add_argument("later")
    parser.add_argument("--player")
    parser.add_argument("--mode", help=argparse.SUPPRESS)
    options = parser.parse_args()
    earlier = load_game(options.earlier, options.player)
    later = load_game(options.later, earlier.player.number)
    if options.mode:
        print(json.dumps(measure(options.mode, earlier, later)))
        return
    least: dict[str, float] = {}
    for mode in ("fresh", "real", "quiet") * RUNS:
        child = subprocess.check_output([sys.executable, *sys.argv, "--mode", mode])
        for name, taken in json.loads(child).items():
            least[name] = min(taken, least.get(name, taken))
    untouched = {city.key for city in Economy(earlier)} & {city.key for city in Economy(later)}
    print(f"{later}: {len(untouched)} cities untouched by the real turn")
    for name, taken in least.items():
        print(f"{name:26}{taken:6.3f} s  {taken / least['fresh start']:.2f} of a fresh start")


if __name__ == "__main__":
    main()
