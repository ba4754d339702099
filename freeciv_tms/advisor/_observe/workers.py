"""Which worker would do each job, and how soon. The decision then picks one job for each worker.

The jobs that bring most for their time are paired off first, so that each worker is offered a good
one of its own. Every other job falls to its nearest worker. A job grows more attractive as its
worker nears it, which keeps workers on their way although nothing is remembered.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from freeciv_tms import facts
from freeciv_tms.advisor._observe.ruleset_facts import roles_of
from freeciv_tms.advisor._observe.tile_forecasts import Job
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.engine import Fact
from freeciv_tms.game import Position, Unit

_RANGES = (10, 50)
"""The squared distances within which a worker looks: each only if the one before has too little."""

_CHOICE = 4  # tiles


class _Offer(NamedTuple):
    unit: Unit
    job: Job
    turns: int
    begun: bool


def assignments(view: View, jobs: Sequence[Job]) -> Iterator[Fact]:
    game, patience = view.game, view.setting("basics.patience")
    workers, sites = _workers(view), dict[Position, list[Job]]()
    for job in jobs:
        sites.setdefault(job.action.tile, []).append(job)
    offers = [
        _offer(view, unit, job)
        for unit in workers
        for tile in _within_reach(view, unit, sites)
        for job in sites[tile]
        if _is_able(view, unit, job)
    ]
    offers.sort(key=lambda o: (not o.begun, -o.job.points / (patience + o.turns), o.unit.id))
    given: dict[facts.Action, _Offer] = {}
    busy, taken = set[int](), set[Position]()
    for offer in offers:
        if (
            offer.job.points > 0
            and offer.unit.id not in busy
            and offer.job.action.tile not in taken
        ):
            given[offer.job.action] = offer
            busy.add(offer.unit.id)
            taken.add(offer.job.action.tile)
    paired = {offer.job.action.tile: offer.unit for offer in given.values()}
    for offer in sorted(offers, key=lambda offer: (offer.turns, offer.unit.id)):
        if paired.get(offer.job.action.tile, offer.unit) is offer.unit:
            given.setdefault(offer.job.action, offer)
    tiles, distance = game.map.tiles, game.map.grid.distance
    for job in jobs:
        site = job.action.tile
        if (found := given.get(job.action)) is None:
            ashore = [
                unit
                for unit in workers
                if tiles[unit.position].continent == tiles[site].continent
                and _is_able(view, unit, job)
            ]
            if not ashore:
                continue
            found = _offer(view, min(ashore, key=lambda unit: distance(unit.position, site)), job)
        yield facts.JobFor(facts.Unit(found.unit.id), job.action, found.turns)
        if found.begun:
            yield facts.UnderWay(job.action)


def workforces(view: View, jobs: Sequence[Job]) -> Iterator[Fact]:
    """Workers do not cross the sea, so each land has its own account."""
    game, tiles, kinds = view.game, view.game.map.tiles, view.game.ruleset.unit_types
    lands = defaultdict[int, list[facts.City]](list)
    for id, city in sorted(game.cities.items()):
        lands[tiles[city.position].continent].append(view.names[id])
    hands = (unit for unit in _workers(view) if "settler" not in roles_of(kinds[unit.type]))
    workers = Counter(tiles[unit.position].continent for unit in hands)
    work = Counter(tiles[t].continent for t in {job.action.tile for job in jobs if job.points > 0})
    for land, cities in lands.items():
        yield from (facts.OnLandOf(city, cities[0]) for city in cities)
        yield facts.Workforce(cities[0], len(cities), workers[land], work[land])


def _workers(view: View) -> list[Unit]:
    """Our workers on land, but for settlers that have a site to go to."""
    game, settling = view.game, {fact.unit for fact in view.seen(facts.SiteFor)}
    settling |= {fact.unit for fact in view.seen(facts.Pickup)}
    return [
        unit
        for id, unit in sorted(game.units.items())
        if "worker" in roles_of(game.ruleset.unit_types[unit.type])
        and id not in settling
        and unit.transported_by is None
        and unit.position in game.map.tiles
    ]


def _within_reach(view: View, unit: Unit, sites: dict[Position, list[Job]]) -> list[Position]:
    tiles = view.game.map.tiles
    home, found = tiles[unit.position].continent, []
    for tried in (*(view.game.map.grid.within(unit.position, each) for each in _RANGES), sites):
        found = [tile for tile in tried if tile in sites and tiles[tile].continent == home]
        if sum(any(job.points > 0 for job in sites[tile]) for tile in found) >= _CHOICE:
            break
    return found


def _is_able(view: View, unit: Unit, job: Job) -> bool:
    """Jobs are found for our best kind of worker, and the others may be unable to transform."""
    if job.works[0].activity != "transform":
        return True
    game, tile = view.game, job.action.tile
    key = game.player.techs, game.map.tiles[tile], job.works[0]
    return view.recall(
        ("able", unit.type, job.action),
        key,
        lambda: any(work.activity == "transform" for work in game.works(tile, unit=unit.type)),
    )


def _offer(view: View, unit: Unit, job: Job) -> _Offer:
    game, first = view.game, job.works[0]
    kind, steps = game.ruleset.unit_types[unit.type], 0
    if unit.position != job.action.tile:
        steps = game.map.grid.distance(unit.position, job.action.tile)
    same = first.extra == unit.activity_target if first.extra else unit.activity == first.activity
    begun = not steps and same and len(job.works) == 1
    turns = first.turns(kind, progress=unit.activity_progress if begun else 0)
    turns += sum(work.turns(kind) for work in job.works[1:])
    return _Offer(unit, job, turns + steps, begun)
