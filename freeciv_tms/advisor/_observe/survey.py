"""From a game to facts, in sections, so that a new turn remakes only those that it touches.

Each key holds everything that its section's facts depend on. That is why an update and a fresh
start believe the same.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from freeciv_tms.advisor._observe import (
    city_facts,
    empire_forecasts,
    forecasts,
    government,
    ruleset_facts,
    tile_forecasts,
    world_facts,
)
from freeciv_tms.advisor._observe.city_facts import Town
from freeciv_tms.advisor._observe.view import Section, View, plain
from freeciv_tms.facts import Arrange, Build, Garrison, Reassign, Revolution, SetRates, Train


def survey(view: View) -> Iterator[Section]:
    towns = [Town(view, model) for model in view.economy]
    yield from ruleset_facts.sections(view)
    yield from world_facts.sections(view)
    for town in towns:
        yield from _city(town)
    yield from _land(view, towns)
    if view.wants(Build) and towns:
        yield from _wonders(view, towns)
    if view.wants(Arrange):
        yield from _arrangements(view, towns)
    if view.wants(Garrison):
        yield plain("the soldiers in the field", empire_forecasts.garrisons(view, towns))
    if view.wants(Revolution) and towns:
        yield plain("the government search", government.regimes(view))
    if view.wants(SetRates):
        restless = [town for town in towns if town.unentertained.luxury_margin < 0]
        if len(restless) > 1:
            yield plain("the model of rates", empire_forecasts.luxury_rates(view, restless))


def _city(town: Town) -> Iterator[Section]:
    name, key, game, wants = town.name, town.model.key, town.game, town.view.wants
    progress = key, game.player.techs, game.player.government
    yield Section(f"the figures of {name}", key, partial(city_facts.figures, town))
    yield plain(f"the stores of {name}", city_facts.stocks(town))
    if wants(Build):
        facts = partial(forecasts.buildings, town)
        yield Section(f"the model of buildings in {name}", (progress, game.wonders), facts)
    if wants(Train):
        yield Section(f"the model of units in {name}", progress, partial(forecasts.units, town))
    if wants(Reassign):
        facts = partial(forecasts.reassignments, town)
        yield Section(f"the model of entertainers in {name}", progress, facts)


def _land(view: View, towns: Sequence[Town]) -> Iterator[Section]:
    player, worker = view.game.player, tile_forecasts.best_worker(view.game)
    if worker is None or not any(map(view.wants, tile_forecasts.KINDS)):
        return
    for town in towns:
        around = tile_forecasts.surroundings(town)
        key = town.model.key, player.techs, player.government, worker.name, around
        facts = tile_forecasts.Fields(town, worker).forecasts
        yield Section(f"the model of the land of {town.name}", key, facts)


def _wonders(view: View, towns: Sequence[Town]) -> Iterator[Section]:
    """A wonder's reach is tried from the city that makes most shields, where it would be built."""
    game, economy = view.game, view.economy
    host = max(towns, key=lambda town: town.model.report.surplus.shield).city
    elsewhere = {
        name: cache(partial(economy.with_building, host.id, name))
        for name, kind in game.ruleset.buildings.items()
        if kind.genus == "GreatWonder"
        and name not in game.wonders
        and economy.reaches_other_cities(name)
        and game.meets(kind.reqs, city=host)
    }
    continent = game.map.tiles[host.position].continent
    for town in towns:
        key = town.model.key, list(elsewhere), continent, town.city is host
        facts = partial(forecasts.wonders, town, elsewhere)
        yield Section(f"the model of wonders for {town.name}", key, facts)


def _arrangements(view: View, towns: Sequence[Town]) -> Iterator[Section]:
    better = empire_forecasts.better_arrangements(view, towns)
    for town in towns:
        if found := better.get(town.city.id):
            facts = partial(empire_forecasts.arrangement, town, found)
            yield Section(f"the placement in {town.name}", (town.model.key, found), facts)
