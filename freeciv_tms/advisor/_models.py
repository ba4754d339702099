"""The game as it would be once an action is complete, for built-in actions and plug-ins' alike."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import attrs

from freeciv_tms import facts
from freeciv_tms import game as model
from freeciv_tms._hints import did_you_mean
from freeciv_tms.advisor._errors import AdviceError
from freeciv_tms.advisor._observe.caravans import with_route
from freeciv_tms.advisor._observe.city_facts import arranged, posts_of
from freeciv_tms.advisor._observe.forecasts import difference, signed
from freeciv_tms.advisor._observe.tile_forecasts import TileJob
from freeciv_tms.advisor._plugins import Model, Plugin, blaming
from freeciv_tms.economy import Arrangement, Economy
from freeciv_tms.engine import ANY, Fact, KnowledgeBase
from freeciv_tms.facts import Action, Gain, Loss, Resource
from freeciv_tms.game import Game, Position, Work


def own_models(plugins: Iterable[Plugin]) -> dict[type, Model]:
    """The plug-ins' models. Of two for one kind of action, the later holds."""
    return {kind: each for plugin in plugins for kind, each in plugin.models.items()}


def outcome_of(action: Action, game: Game, own: Mapping[type, Model]) -> Game:
    """The game with the action complete. A plug-in's `own` model goes before a built-in one."""
    if type(action) in own:
        with blaming(own[type(action)]):
            if not isinstance(after := own[type(action)](action, game), Game):
                raise AdviceError(
                    f"the model of {type(action).__name__} gave a {type(after).__name__}, not a"
                    " Game; return game.with_city(...) or the like"
                )
        return after
    if type(action) not in MODELS:
        raise AdviceError(f"the model cannot tell what it would change to {action}")
    return MODELS[type(action)](action, game)


def wanted_actions(kb: KnowledgeBase, own: Mapping[type, Model]) -> list[Action]:
    """The plug-ins' actions that are planned, or whose figures some rule looks for."""
    kinds = own.keys() - MODELS.keys()
    sought: list[Gain | Loss] = [*kb.sought(Gain), *kb.sought(Loss)]
    wanted = dict.fromkeys(fact.action for fact in sought if type(fact.action) in kinds)
    return [action for action in wanted if not _is_open(action)]


def _is_open(action: Any) -> bool:
    return attrs.has(type(action)) and ANY in attrs.astuple(action, recurse=False)


def figures(action: Action, before: Economy, own: Mapping[type, Model]) -> list[Fact]:
    """An action's gains and losses, summed over the cities. Gold had at once is `price`."""
    with blaming(own[type(action)]):  # Its game may be one that makes no sense.
        return list(_differences(action, before, outcome_of(action, before.game, own)))


def _differences(action: Action, before: Economy, new: Game) -> Iterator[Fact]:
    old = before.game
    after, sums = Economy(new), Counter[tuple[type[Gain | Loss], Resource]]()
    treasury = 0
    for id in _touched(before, new):
        was, now = before.city(id), after.city(id)
        for fact in difference(action, was, now):
            sums[type(fact), fact.resource] += fact.amount
        treasury += was.treasury_upkeep - now.treasury_upkeep
    yield from (kind(action, resource, amount) for (kind, resource), amount in sums.items())
    yield from signed(action, "treasury", treasury)
    yield from signed(action, "price", new.player.gold - old.player.gold)


def _touched(before: Economy, new: Game) -> list[int]:
    """The cities whose figures may differ. Mostly that is one, which spares a look at the rest."""
    old = before.game
    ids = sorted(old.cities.keys() & new.cities.keys())
    changed = [id for id in ids if old.cities[id] is not new.cities[id]]
    built = {name for id in changed for name in old.cities[id].buildings ^ new.cities[id].buildings}
    local = (
        old.cities.keys() == new.cities.keys()
        and (old.map is new.map and old.units is new.units and old.wonders == new.wonders)
        and attrs.evolve(new.player, gold=old.player.gold) == old.player
        and not any(map(before.reaches_other_cities, built))
    )
    return changed if local else ids


def _build(action: facts.Build, game: Game) -> Game:
    building = _named(game.ruleset.buildings, action.building, "building")
    return Economy(game).with_building(game.city(action.city).id, building).game


def _train(action: facts.Train, game: Game) -> Game:
    home = game.city(action.city)
    kind = _named(game.ruleset.unit_types, action.unit_type, "unit type")
    id = 1 + max([0, *game.units, *game.foreign_units])
    unit = model.Unit(id=id, type=kind, owner=home.owner, position=home.position, home=home.id)
    return attrs.evolve(game, units={**game.units, id: unit})


def _buy(action: facts.Buy, game: Game) -> Game:
    if action.item in game.ruleset.buildings:
        return _build(facts.Build(action.city, facts.Building(action.item)), game)
    return _train(facts.Train(action.city, facts.UnitType(action.item)), game)


def _garrison(action: facts.Garrison, game: Game) -> Game:
    return _changed_unit(game, action.unit, position=game.city(action.city).position)


def _disband(action: facts.Disband, game: Game) -> Game:
    gone = _own_unit(game, action.unit)
    return attrs.evolve(game, units={id: u for id, u in game.units.items() if u is not gone})


def _sell(action: facts.Sell, game: Game) -> Game:
    city = game.city(action.city)
    building = _named(game.ruleset.buildings, action.building, "building")
    if building not in city.buildings:
        raise AdviceError(f"{city.name} has no {building}")
    price = Economy(game).city(city.id).build_cost(model.Production("building", building))
    game = game.with_city(attrs.evolve(city, buildings=city.buildings - {building}))
    return attrs.evolve(game, player=attrs.evolve(game.player, gold=game.player.gold + price))


def _changed_unit(game: Game, id: int, **changes: Any) -> Game:
    return attrs.evolve(
        game, units={**game.units, id: attrs.evolve(_own_unit(game, id), **changes)}
    )


def _open_route(action: facts.OpenRoute, game: Game) -> Game:
    if (home := game.cities.get(_own_unit(game, action.unit).home or 0)) is None:
        raise AdviceError(f"unit {action.unit} has no home city to trade from")
    game = with_route(game, home, game.city(action.city))
    return _disband(facts.Disband(action.unit), game)


def _improve_twice(action: facts.ImproveTwice, game: Game) -> Game:
    return _improved(_improved(game, action.tile, action.first), action.tile, action.extra)


def _improve_and_move(action: facts.ImproveAndMove, game: Game) -> Game:
    move = facts.Reassign(action.city, action.old, action.tile)
    return _reassign(move, _improved(game, action.tile, action.extra))


def _clean(action: facts.Clean, game: Game) -> Game:
    found, dirt = _known(game, action.tile), _named(game.ruleset.extras, action.extra, "extra")
    return game.with_tiles({action.tile: attrs.evolve(found, extras=found.extras - {dirt})})


def _change_terrain(action: facts.ChangeTerrain, game: Game) -> Game:
    terrain = _named(game.ruleset.terrains, action.terrain, "terrain")
    bare = attrs.evolve(_known(game, action.tile), terrain=terrain)
    result = next((work.result for work in first_works(game, action)), bare)
    return game.with_tiles({action.tile: result})


def _reassign(action: facts.Reassign, game: Game) -> Game:
    posts = posts_of(city := game.city(action.city))
    if action.old not in posts:
        raise AdviceError(f"{city.name} has no citizen at {action.old}")
    posts[posts.index(action.old)] = action.new
    return _placed(game, city, arranged(posts))


def _arrange(action: facts.Arrange, game: Game) -> Game:
    arrangement = Arrangement(frozenset(action.tiles), dict(action.specialists))
    return _placed(game, game.city(action.city), arrangement)


def _research(action: facts.Research, game: Game) -> Game:
    path = game.ruleset.path_to(_named(game.ruleset.techs, action.tech, "tech"))
    return attrs.evolve(game, player=attrs.evolve(game.player, techs=game.player.techs.union(path)))


def _set_rates(action: facts.SetRates, game: Game) -> Game:
    return Economy(game).under(rates=model.Rates(action.tax, action.luxury, action.science)).game


def _revolution(action: facts.Revolution, game: Game) -> Game:
    government = _named(game.ruleset.governments, action.government, "government")
    return Economy(game).under(government=government).game


MODELS: Mapping[type, Model] = {
    facts.Arrange: _arrange,
    facts.Build: _build,
    facts.Buy: _buy,
    facts.ChangeTerrain: _change_terrain,
    facts.Clean: _clean,
    facts.Disband: _disband,
    facts.Garrison: _garrison,
    facts.Improve: lambda action, game: _improved(game, action.tile, action.extra),
    facts.ImproveAndMove: _improve_and_move,
    facts.ImproveTwice: _improve_twice,
    facts.OpenRoute: _open_route,
    facts.Reassign: _reassign,
    facts.Rehome: lambda action, game: _changed_unit(
        game, action.unit, home=game.city(action.city).id
    ),
    facts.Research: _research,
    facts.Revolution: _revolution,
    facts.Sell: _sell,
    facts.SetRates: _set_rates,
    facts.Train: _train,
    facts.Upgrade: lambda action, game: _changed_unit(game, action.unit, type=action.unit_type),
}


def first_works(game: Game, action: TileJob) -> list[Work]:
    """The legal work with which a job begins."""
    works = game.works(action.tile)
    if isinstance(action, facts.ChangeTerrain):
        return [w for w in works if w.extra is None and w.result.terrain == action.terrain]
    extra = action.first if isinstance(action, facts.ImproveTwice) else action.extra
    cleaning = isinstance(action, facts.Clean)
    return [w for w in works if w.extra == extra and (w.activity == "clean") == cleaning]


def _named(known: Iterable[str], name: str, kind: str) -> str:
    if name not in known:
        raise AdviceError(f"the ruleset has no {kind} {name!r}{did_you_mean(name, known)}")
    return name


def _own_unit(game: Game, id: int) -> model.Unit:
    if id not in game.units:
        raise AdviceError(f"{game.player.name} has no unit {id}")
    return game.units[id]


def _known(game: Game, tile: Position) -> model.Tile:
    if tile not in game.map.tiles:
        raise AdviceError(f"{game.player.name} knows no tile {tile}")
    return game.map.tiles[tile]


def _improved(game: Game, tile: Position, extra: str) -> Game:
    _known(game, tile)
    return game.with_tiles({tile: game.improved(tile, _named(game.ruleset.extras, extra, "extra"))})


def _placed(game: Game, city: model.City, arrangement: Arrangement) -> Game:
    """A neighbour that loses a tile gets the default specialist for it, as on the server."""
    worked = arrangement.worked
    placed = Economy(game).city(city.id).with_arrangement(arrangement).city
    tiles = {
        position: attrs.evolve(
            game.map.tiles[position], worked_by=city.id if position in worked else None
        )
        for position in worked ^ city.worked
    }
    idle = next(iter(game.ruleset.specialists))
    for other in game.cities.values():
        if other is not city and other.worked & worked:
            left = arranged([idle if post in worked else post for post in posts_of(other)])
            game = game.with_city(Economy(game).city(other.id).with_arrangement(left).city)
    return game.with_city(placed).with_tiles(tiles)
