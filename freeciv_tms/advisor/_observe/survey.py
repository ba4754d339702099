"""From a game to facts, in sections, so that a new turn remakes only those that it touches.

Each key holds everything that its section's facts depend on. That is why an update and a fresh
start believe the same. Facts that the built-in packs can do without are made only once they have
been asked for, and never change what those packs conclude.
"""

from collections.abc import Iterator
from functools import cache, partial

from freeciv_tms import facts
from freeciv_tms.advisor._observe import (
    caravans,
    city_facts,
    forecasts,
    foresight,
    government,
    prospects,
    ruleset_facts,
    soldiers,
    superseded,
    tile_forecasts,
    unit_forecasts,
    world_facts,
)
from freeciv_tms.advisor._observe.city_facts import Town
from freeciv_tms.advisor._observe.course import Course, rate_change
from freeciv_tms.advisor._observe.space import space_facts, yards_of
from freeciv_tms.advisor._observe.sprawl import sprawl_facts
from freeciv_tms.advisor._observe.terrain import SURVEYED
from freeciv_tms.advisor._observe.treaties import treaty_prices
from freeciv_tms.advisor._observe.view import Section, View, plain
from freeciv_tms.advisor._observe.workers import assignments, workforces
from freeciv_tms.engine import Fact
from freeciv_tms.game import Rates

FORECASTS = (facts.Gain, facts.KeepsOrder, facts.Loss, facts.WorkTime, facts.YieldChange)
"""Unless one of these is asked for, they are made only for what a built-in pack may propose.

`JobFor` names a worker for every job that has been forecast, and so grows with them.
"""

ON_REQUEST: frozenset[type[Fact]] = frozenset({
    *FORECASTS, *SURVEYED, *superseded.KINDS, *world_facts.ON_REQUEST, *city_facts.ON_REQUEST,
    *government.ON_REQUEST, *foresight.KINDS, facts.WonderGain,
})  # fmt: skip

_RAISES = (10, 20)  # percent of luxury


def course_of(view: View) -> Course:
    return Course(view, [Town(view, model) for model in view.economy])


def survey(course: Course) -> Iterator[Section]:
    """What the built-in packs need. Of all that can be asked for, only `FORECASTS` bear on it."""
    view = course.view
    yield from ruleset_facts.sections(view)
    yield from world_facts.sections(view)
    yield plain("the enemies in sight", course.enemies)
    yield plain("the cities nearest to our units", soldiers.nearest_cities(view))
    for town in course.towns:
        yield from city_facts.sections(town)
    if course.towns:
        yield from _rates_and_citizens(course)
        yield from _production(course)
        yield from _land(course)
    yield plain("the prices of treaties", treaty_prices(view))
    yield plain("the size of the empire", sprawl_facts(view))
    yield plain("the space race", space_facts(view))
    if view.wants(facts.Disband):
        yield from unit_forecasts.sections(view, course.towns)
        yield from caravans.sections(view, course.towns)
    if view.wants(facts.Garrison):
        yield plain("the marches of our soldiers", soldiers.marches(view, course.towns))
        yield plain("the empty cities of enemies", soldiers.conquests(view))


def requested(course: Course) -> Iterator[Section]:
    """The sections that are there only once they have been asked for."""
    view = course.view
    yield from world_facts.requested(view)
    for town in course.towns:
        yield from city_facts.requested(town)
    if course.towns and view.wants(facts.Revolution):
        yield from government.requested(course)
    if course.towns and view.wants(facts.Build) and view.is_asked([facts.WonderGain]):
        yield from _wonders(course)
    if view.is_asked(foresight.KINDS):
        yield Section("the forecast", view.game, partial(foresight.foreseen, view))
    if view.is_asked(superseded.KINDS):
        yield plain("the rules of thumb", superseded.superseded_facts(course))


def _rates_and_citizens(course: Course) -> Iterator[Section]:
    view = course.view
    if view.wants(facts.Revolution):
        yield from government.sections(course)
    if view.wants(facts.SetRates):
        key = course.key, course.new_rates, course.first, view.is_asked(FORECASTS)
        yield Section("the model of rates", key, partial(_rates, course))
    for town in course.towns:
        staged = town.model.key, course.new_rates, course.aims(town)
        if better := course.better.get(town.city.id):
            made = partial(course.arrangement_facts, town)
            yield Section(
                f"the placement in {town.name}", (staged, better, course.cedes(town)), made
            )
        if view.wants(facts.Reassign):
            made = partial(forecasts.reassignments, town, partial(course.gain, town))
            progress = town.key, staged[1:], view.game.player.techs, view.game.player.government
            yield Section(f"the model of entertainers in {town.name}", progress, made)


def _rates(course: Course) -> Iterator[Fact]:
    """The advised rates and, on request, those with more luxury, paid for by science or tax."""
    view, now = course.view, course.view.game.player.rates
    yield from course.rate_facts()
    if view.is_asked(FORECASTS) and view.game.ruleset.parameters.changable_tax:
        cap, found = view.economy.max_rate // 10 * 10, set[Rates]()
        for luxury in (now.luxury + more for more in _RAISES):
            rest = 100 - luxury
            for tax in (now.tax, rest - now.science):
                tax = min(max(tax, rest - cap, 0), cap, rest)
                found.add(Rates(tax, luxury, rest - tax))
        for rates in sorted(each for each in found if min(each) >= 0 and max(each) <= cap):
            yield from rate_change(view, course.towns, rates, view.economy.under(rates=rates))


def _production(course: Course) -> Iterator[Section]:
    view, game, everything = course.view, course.view.game, course.view.is_asked(FORECASTS)
    valued = course.prospects
    whatever_they_bring = [*ruleset_facts.defences(game.ruleset), *yards_of(game)]
    yield plain("the worth of gold", [facts.GoldWorth(course.worth_of_gold)])
    for town in course.towns:
        own, worthwhile = valued.of[town.city.id], list[str]()
        calm = course.calmed(town)
        progress = calm.key, town.key, game.player.techs, game.player.government
        if view.wants(facts.Build):
            points = valued.buildings(town)
            made = partial(prospects.building_facts, town, points)
            yield Section(f"the prospects of buildings in {town.name}", points, made)
            worthwhile = [n for n in points if points[n] > 0 or game.ruleset.buildings[n].is_wonder]
            worthwhile += whatever_they_bring
            only = None if everything else {*worthwhile, *(town.city.production or ())[1:]}
            made = partial(forecasts.buildings, calm, only)
            yield Section(
                f"the model of buildings in {town.name}", (progress, game.wonders, only), made
            )
        if view.wants(facts.Sell):
            key: object = town.key, game.player.techs, game.wonders, town.city.did_sell
            yield Section(f"the model of sales in {town.name}", key, partial(forecasts.sales, town))
        if view.wants(facts.Train):
            made = partial(forecasts.units, calm, everything=everything)
            yield Section(f"the model of units in {town.name}", (progress, everything), made)
            key = own.key, game.player.techs
            yield Section(f"the prospects of units in {town.name}", key, own.units)
        yield town.section("the prices in", city_facts.purchases, worthwhile)


def _wonders(course: Course) -> Iterator[Section]:
    """A wonder's reach is tried from the city that makes most shields."""
    game, economy = course.view.game, course.view.economy
    host = max(course.towns, key=lambda town: town.model.report.surplus.shield).city
    elsewhere = {
        name: cache(partial(economy.with_building, host.id, name))
        for name, kind in game.ruleset.buildings.items()
        if kind.genus == "GreatWonder"
        and name not in game.wonders
        and economy.reaches_other_cities(name)
        and game.meets(kind.reqs, city=host, tile=host.position)
    }
    continent = game.map.tiles[host.position].continent
    for town in course.towns:
        key = town.key, list(elsewhere), continent, town.city is host
        made = partial(forecasts.wonders, town, elsewhere)
        yield Section(f"the model of wonders for {town.name}", key, made)


def _land(course: Course) -> Iterator[Section]:
    view, worker = course.view, tile_forecasts.best_worker(course.view.game)
    if worker is None or not any(map(view.wants, tile_forecasts.KINDS)):
        return
    everything, jobs = view.is_asked(FORECASTS), list[tile_forecasts.Job]()
    for town in course.towns:
        fields = tile_forecasts.Fields(course, course.calmed(town), worker)
        made = partial(fields.forecasts, everything=everything)
        yield Section(f"the model of the land of {town.name}", (fields.key, everything), made)
        jobs += [job for job in fields.jobs() if job.points > 0 or everything]
    yield plain("the jobs of our workers", assignments(view, jobs))
    yield plain("the workers on each land", workforces(view, jobs))
