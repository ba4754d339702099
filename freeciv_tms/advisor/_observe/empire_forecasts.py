"""Forecasts that look beyond one city: shared tiles, marching garrisons and the luxury rate."""

from collections.abc import Iterator, Mapping, Sequence

from freeciv_tms import game as model
from freeciv_tms.advisor._decide.worth import price
from freeciv_tms.advisor._observe.city_facts import Town
from freeciv_tms.advisor._observe.forecasts import difference, signed
from freeciv_tms.advisor._observe.ruleset_facts import roles_of
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.economy import Aims, Arrangement, place_all
from freeciv_tms.engine import Fact
from freeciv_tms.facts import (
    Arrange,
    BetterArrangement,
    Gain,
    Garrison,
    Goal,
    KeepsOrder,
    SetRates,
    Specialist,
    Tile,
    TravelTime,
    Unit,
)

_MARCH = 3  # steps within which a soldier is called to impose martial law
_RAISES = (10, 20)  # percent


def aims_of(goals: Mapping[Goal, int], *, can_grow: bool) -> Aims:
    """Houk's minimal surplus of one food and one shield, and desires that follow the goals."""
    weights = {output: price(output, goals) for output in ("food", "shield", "gold", "science")}
    if not can_grow:
        weights["food"] = 0
    minimum = {"food": min(1, weights["food"]), "shield": min(1, weights["shield"])}
    return Aims(weights=weights, minimum=minimum)


def better_arrangements(view: View, towns: Sequence[Town]) -> dict[int, Arrangement]:
    aims = {
        town.city.id: aims_of(view.goals[town.city.id], can_grow=_can_grow(town))
        for town in towns
        if town.name not in view.pinned
    }
    placements = place_all(view.economy, aims)
    return {id: found.arrangement for id, found in placements.items() if found.improved}


def _can_grow(town: Town) -> bool:
    return town.model.size_limit is None or town.city.size < town.model.size_limit


def arrangement(town: Town, better: Arrangement) -> Iterator[Fact]:
    tiles = tuple(map(Tile, sorted(better.worked)))
    staff = tuple((Specialist(kind), number) for kind, number in better.specialists.items())
    action, after = Arrange(town.name, tiles, staff), town.model.with_arrangement(better)
    yield BetterArrangement(action)
    yield from difference(action, town.model, after)
    if not after.report.disorder:
        yield KeepsOrder(action)


def garrisons(view: View, towns: Sequence[Town]) -> Iterator[Fact]:
    """Soldiers in the field who could keep order in a city near by."""
    game, known = view.game, view.game.map.tiles
    kinds = game.ruleset.unit_types
    afield = [
        unit
        for unit in game.units.values()
        if game.city_at(unit.position) is None and "soldier" in roles_of(kinds[unit.type])
    ]
    for town in towns:
        here = town.city.position
        for unit in afield:
            steps = game.map.grid.distance(unit.position, here)
            ashore = steps <= _MARCH and known[unit.position].continent == known[here].continent
            if ashore and (calmed := town.model.martial_law):
                action = Garrison(town.name, Unit(unit.id))
                yield Gain(action, "luxury", calmed * game.ruleset.parameters.happy_cost)
                yield TravelTime(action, -(-steps // max(1, kinds[unit.type].moves)))


def luxury_rates(view: View, restless: Sequence[Town]) -> Iterator[Fact]:
    """What a higher luxury rate would cost the empire, and how much of the unrest it would end."""
    economy = view.economy
    for rates in _higher_luxury(view):
        action, after = SetRates(*rates), economy.under(rates=rates)
        changes = [
            new.report.surplus.minus(old.report.surplus)
            for old, new in zip(economy, after, strict=True)
        ]
        yield from signed(action, "gold", sum(change.gold for change in changes))
        yield from signed(action, "science", sum(change.science for change in changes))
        yield from signed(action, "shield", sum(change.shield for change in changes))
        eased = sum(
            min(0, town.unentertained.under(rates=rates).luxury_margin)
            - min(0, town.unentertained.luxury_margin)
            for town in restless
        )
        yield from signed(action, "luxury", eased)


def _higher_luxury(view: View) -> list[model.Rates]:
    """Legal rates with more luxury, paid for by science or by tax."""
    if not view.game.ruleset.parameters.changable_tax:
        return []
    cap, now = view.economy.max_rate // 10 * 10, view.game.player.rates
    found = set()
    for luxury in (now.luxury + more for more in _RAISES):
        rest = 100 - luxury
        for tax in (now.tax, rest - now.science):
            tax = min(max(tax, rest - cap, 0), cap, rest)
            found.add(model.Rates(tax, luxury, rest - tax))
    return sorted(rates for rates in found if min(rates) >= 0 and max(rates) <= cap)
