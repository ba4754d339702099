"""Where a CivRealm city's citizens must be, to judge by the figures that it reports.

The moods count the workers. Their tiles are those that the city is offered to stop working or,
failing that, a set with the reported output. The specialists are the mix that fits best.
"""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from freeciv_tms.economy import Arrangement, CityModel, Economy
from freeciv_tms.game import City, Game, Position

Data = Mapping[Any, Any]

_UNWORK = re.compile(r"city_unwork_\d+_(-?\d+)_(-?\d+)")
_MOODS = ("ppl_angry", "ppl_unhappy", "ppl_content", "ppl_happy")


def with_citizens_placed(game: Game, observed: Data, offered: Data) -> Game:
    """The game with every city arranged, and with warnings about the arrangements guessed."""
    told = {id: _told_tiles(game, city, offered.get(id, {})) for id, city in game.cities.items()}
    sure = [id for id in game.cities if len(told[id]) == _workers(observed[id])]
    guessed = [id for id in game.cities if id not in sure]
    for id in sure + guessed:
        worked = told[id] if id in sure else _likely_tiles(game, id, observed[id])
        game = _working(game, id, worked)
        specialists = _likely_specialists(game, id, observed[id])
        game = game.with_city(attrs.evolve(game.cities[id], specialists=specialists))
    economy = Economy(game)
    misfits = [id for id in game.cities if _misfit(economy.city(id), observed[id])]
    doubts = {
        "the worked tiles were guessed from the output of": guessed,
        "the specialists were guessed from the output of": [
            id for id, city in game.cities.items() if city.specialists
        ],
        "the model's figures differ from the observed ones in": misfits,
    }
    warnings = [
        f"{doubt} {', '.join(game.cities[id].name for id in ids)}"
        for doubt, ids in doubts.items()
        if ids
    ]
    return attrs.evolve(game, warnings=(*game.warnings, *warnings))


def _workers(seen: Data) -> int:
    return int(sum(seen[mood] for mood in _MOODS))


def _told_tiles(game: Game, city: City, actions: Data) -> frozenset[Position]:
    steps = [found for key, legal in actions.items() if legal and (found := _UNWORK.fullmatch(key))]
    tiles = [game.map.grid.offset(city.position, int(step[1]), int(step[2])) for step in steps]
    return frozenset(tile for tile in tiles if tile is not None and tile in game.map.tiles)


def _likely_tiles(game: Game, id: int, seen: Data) -> frozenset[Position]:
    """Of all the ways to reach each total yield, one; of those, the nearest to what was seen."""
    model = Economy(game).city(id)
    workers = min(_workers(seen), len(model.workable))
    ways: dict[tuple[int, ...], tuple[Position, ...]] = {(0, 0, 0, 0): ()}
    # The first way found is kept, so begin with the tiles that no other city could be working.
    reach = Counter(
        p
        for city in game.cities.values()
        for p in game.map.grid.within(city.position, city.radius_sq)
    )
    for tile in sorted(model.workable, key=reach.__getitem__):
        gain = (1, *model.tile_yield(tile)[:3])
        for total, tiles in list(ways.items()):
            if total[0] < workers:
                ways.setdefault(tuple(map(sum, zip(total, gain, strict=True))), (*tiles, tile))
    # Buildings only multiply what the tiles give, so food alone narrows the field cheaply.
    food = seen["prod_food"] - model.tile_yield(model.city.position).food
    full = {total: tiles for total, tiles in ways.items() if total[0] == workers}
    nearest = min(abs(total[1] - food) for total in full)
    candidates = [frozenset(t) for total, t in full.items() if abs(total[1] - food) == nearest]
    idle = dict.fromkeys(model.city.specialists, model.city.size - workers)
    return min(
        candidates,
        key=lambda tiles: _misfit(
            model.with_arrangement(Arrangement(tiles, idle)), seen, ("shield", "trade")
        ),
    )


def _likely_specialists(game: Game, id: int, seen: Data) -> Mapping[str, int]:
    model, worked = Economy(game).city(id), game.cities[id].worked
    specialists = game.ruleset.specialists.values()
    kinds = [kind.name for kind in specialists if game.meets(kind.reqs, city=model.city)]
    mixes = itertools.combinations_with_replacement(kinds, model.city.size - len(worked))
    arrangements = [Arrangement(worked, dict(Counter(mix))) for mix in mixes]
    return min(
        arrangements, key=lambda each: _misfit(model.with_arrangement(each), seen)
    ).specialists


def _misfit(
    model: CityModel,
    seen: Data,
    outputs: Iterable[str] = ("food", "shield", "trade", "gold", "luxury", "science"),
) -> int:
    made = model.report.production._asdict()
    return sum(abs(made[out] - int(seen.get(f"prod_{out}", seen.get(out)))) for out in outputs)


def _working(game: Game, id: int, worked: frozenset[Position]) -> Game:
    """The game with the city on these tiles, and its other citizens in the default job."""
    city = game.cities[id]
    tiles = {p: attrs.evolve(game.map.tiles[p], worked_by=id) for p in worked}
    idle = dict.fromkeys(city.specialists, city.size - len(worked))
    return game.with_tiles(tiles).with_city(attrs.evolve(city, worked=worked, specialists=idle))
