"""What a turn's advice costs: beside the release, after an update, as empires grow, and in play.

    python benchmarks/turn.py [--advise SAVE] [--turns SAVE SAVE ...] [--grow SAVE] [--play TURNS]

`--advise`  runs `advise --json` here and in the released commit, which it takes from git.
`--turns`   follows one player through saves of successive turns. It may be given again.
`--grow`    sets an empire beside one that is the same ten times over.
`--play`    plays a game without rivals, and has Freeciv's hard AI play the same one.

Times are CPU seconds in new processes, the least of several runs in which the peers take turns.
"""

import argparse
import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import attrs

from freeciv_tms import Advisor, load_game
from freeciv_tms.agent import Agent
from freeciv_tms.client import connect, private_server
from freeciv_tms.economy import Economy
from freeciv_tms.game import Game, Map, Position

CHECKOUT = Path(__file__).resolve().parents[1]
RELEASE = "880dcc6"
COPIES = 10
COMMAND = "from freeciv_tms.cli import main; main()"

Figures = dict[str, float]


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def process(*arguments: str, tree: Path = CHECKOUT) -> tuple[bytes, Figures]:
    """What Python prints when it is run in a tree, with its time and its peak of memory."""
    child = subprocess.Popen(
        [sys.executable, *arguments],
        cwd=tree,
        env={**os.environ, "PYTHONPATH": str(tree)},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    assert child.stdout
    printed = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"this failed in {tree}: python {' '.join(arguments)}")
    return printed, {"s": usage.ru_utime + usage.ru_stime, "MB": usage.ru_maxrss / 1024}


def least(runs: int, *peers: Callable[[], Figures]) -> list[Figures]:
    rounds = [[peer() for peer in peers] for _ in range(runs)]
    return [{k: min(run[k] for run in own) for k in own[0]} for own in zip(*rounds, strict=True)]


def in_new_process(function: Callable[..., Figures], *arguments: object) -> Callable[[], Figures]:
    call = f"{function.__name__}(*{arguments!r})"
    code = f"import json, benchmarks.turn as turn; print(json.dumps(turn.{call}))"
    return lambda: json.loads(process("-c", code)[0])


# Beside the release


def against_release(save: str, runs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=CHECKOUT)
        subprocess.run(["tar", "x", "-C", folder], input=archive, check=True)
        for package in ("freeciv_tms", "rules"):  # as an install does
            compileall.compile_dir(Path(folder, package), quiet=1)
        advise = "-c", COMMAND, "advise", "--json", save
        old, new = least(
            runs, lambda: process(*advise, tree=Path(folder))[1], lambda: process(*advise)[1]
        )
    print(f"advise --json {Path(save).name}")
    for unit in old:
        ratio = new[unit] / old[unit]
        print(f"  {new[unit]:7.2f} {unit:2} against {old[unit]:.2f} in {RELEASE}: {ratio:.2f}")


# After an update


def quiet_turn(game: Game) -> Game:
    """A turn on, with only the stocks and the treasury changed, as after many a human's turn."""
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


def one_move(game: Game) -> Game:
    """With the first unit that can step from one tile of open country to another."""
    tiles = game.map.tiles
    unit, there = next(
        (unit, there)
        for unit in game.units.values()
        for there in game.map.grid.neighbours(unit.position)
        if there in tiles and tiles[there].continent == tiles[unit.position].continent
        if not (game.city_at(unit.position) or game.city_at(there) or game.units_at(there))
    )
    return attrs.evolve(game, units={**game.units, unit.id: attrs.evolve(unit, position=there)})


def fresh_start(save: str, player: int) -> Figures:
    game = load_game(save, player)
    return {"fresh start": seconds(lambda: Advisor(game).decide())}


def updates(saves: Sequence[str], player: int) -> Figures:
    first, *later = (load_game(save, player) for save in saves)
    advisor = Advisor(first)
    advisor.decide()

    def advised(game: Game) -> float:
        return seconds(lambda: (advisor.update(game), advisor.decide()))

    figures = {f"turn {game.turn}": advised(game) for game in later}
    figures["one move"] = advised(one_move(advisor.game))
    figures["quiet turn"] = advised(quiet_turn(advisor.game))
    return figures


def following(saves: Sequence[str], runs: int) -> None:
    game = load_game(saves[0])
    number = game.player.number
    fresh, updated = least(
        runs, in_new_process(fresh_start, saves[1], number), in_new_process(updates, saves, number)
    )
    print(f"update and decide, from {game}")
    for name, taken in (fresh | updated).items():
        print(f"  {name:12}{taken:7.3f} s: {taken / fresh['fresh start']:.3f}")


# As empires grow


def repeated(game: Game, times: int) -> Game:
    """The player's map, cities and units, so many times over from north to south.

    The copies of a continent keep its number, so that a search of it grows with the empire too.
    """
    grid = game.map.grid
    stride = 1 + max([*game.cities, *game.units, *game.foreign_cities])
    wonders = {name for name, kind in game.ruleset.buildings.items() if kind.is_wonder}
    tiles, seen, cities, units = {}, set[Position](), {}, {}

    def place(position: Position, copy: int) -> Position:
        return position[0], position[1] + copy * grid.height

    def number(id: int | None, copy: int) -> int | None:
        return id and id + copy * stride

    for copy in range(times):
        seen.update(place(position, copy) for position in game.map.seen)
        for position, tile in game.map.tiles.items():
            tiles[place(position, copy)] = attrs.evolve(
                tile, worked_by=number(tile.worked_by, copy)
            )
        for id, city in game.cities.items():
            cities[id + copy * stride] = attrs.evolve(
                city,
                id=id + copy * stride,
                name=f"{city.name} {copy}",
                position=place(city.position, copy),
                worked=frozenset(place(position, copy) for position in city.worked),
                buildings=city.buildings - wonders if copy else city.buildings,
                trade_routes=(),
            )
        for id, unit in game.units.items():
            units[id + copy * stride] = attrs.evolve(
                unit,
                id=id + copy * stride,
                position=place(unit.position, copy),
                home=number(unit.home, copy),
                transported_by=number(unit.transported_by, copy),
                destination=None,
            )
    map = Map(attrs.evolve(grid, height=grid.height * times), tiles, frozenset(seen))
    return attrs.evolve(game, map=map, cities=cities, units=units)


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20


def for_each_city(save: str, times: int) -> Figures:
    """The sample game goes first, so that compiling the rules is not put down to the cities."""
    Advisor(load_game()).decide()
    game = repeated(load_game(save), times)
    before, start, cities = resident_megabytes(), time.process_time(), len(game.cities)
    advisor = Advisor(game)
    advisor.decide()
    taken = time.process_time() - start
    grown = resident_megabytes() - before
    return {"cities": cities, "ms a city": 1000 * taken / cities, "MB a city": grown / cities}


def growing(save: str, runs: int) -> None:
    small, large = least(runs, *(in_new_process(for_each_city, save, n) for n in (1, COPIES)))
    print(f"a fresh start on {Path(save).name}, and on {COPIES} times its empire")
    for name in small:
        print(f"  {name:10}{small[name]:8.2f}{large[name]:8.2f}: {large[name] / small[name]:.2f}")


# In play


def played(turns: int, by_hard_ai: bool) -> Figures:
    with private_server(seed=1, rivals=0) as server, connect(server.port) as client:
        if by_hard_ai:
            server.hand_over(client.user, "hard")
        client.start()
        for _ in client.turns(turns) if by_hard_ai else Agent(client).play(turns):
            pass
        cities = len(client.game.cities)
    times = os.times()
    return {"cities": cities, "s": sum(times[2:4] if by_hard_ai else times[:2])}


def playing(turns: int) -> None:
    ours, hard = least(1, *(in_new_process(played, turns, ai) for ai in (False, True)))
    print(f"{turns} turns without rivals: the agent, and the whole server with its hard AI")
    for name in ours:
        print(f"  {name:10}{ours[name]:8.1f}{hard[name]:8.1f}: {ours[name] / hard[name]:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--advise", metavar="SAVE", type=os.path.abspath)
    parser.add_argument("--turns", metavar="SAVE", type=os.path.abspath, nargs="+", action="append")
    parser.add_argument("--grow", metavar="SAVE", type=os.path.abspath)
    parser.add_argument("--play", metavar="TURNS", type=int)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if not (options.advise or options.turns or options.grow or options.play):
        parser.error("name something to measure")
    if any(len(saves) < 2 for saves in options.turns or ()):
        parser.error("--turns takes two saves or more")
    for package in ("freeciv_tms", "rules"):
        compileall.compile_dir(CHECKOUT / package, quiet=1)
    if options.advise:
        against_release(options.advise, options.runs)
    for saves in options.turns or ():
        following(saves, options.runs)
    if options.grow:
        growing(options.grow, options.runs)
    if options.play:
        playing(options.play)


if __name__ == "__main__":
    main()
