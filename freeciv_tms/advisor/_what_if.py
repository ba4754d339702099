"""The game as it would be once an action is complete, and whether the action is legal."""

import difflib
from collections.abc import Iterable
from typing import Any

import attrs

from freeciv_tms import game as model
from freeciv_tms.advisor._decide.proposals import Proposals, action_json
from freeciv_tms.advisor._errors import AdviceError
from freeciv_tms.advisor._observe.city_facts import arranged, posts_of
from freeciv_tms.economy import Arrangement, CityReport, Economy
from freeciv_tms.engine import ANY, Fact, KnowledgeBase, sentence
from freeciv_tms.facts import (
    Action,
    Arrange,
    Barred,
    Build,
    Building,
    Buy,
    BuyPrice,
    CanBuild,
    CanTrain,
    ChangeTerrain,
    City,
    Clean,
    Garrison,
    HasBuilding,
    Improve,
    ImproveAndMove,
    ImproveTwice,
    MissingBuilding,
    MissingTech,
    Obsolete,
    Plan,
    Producing,
    Reassign,
    ReplacedBy,
    Research,
    Revolution,
    SetRates,
    Train,
    Treasury,
    UnitType,
    WonderBuilt,
)
from freeciv_tms.game import Game, Position, Work

_UNHEARD_OF = "No city can produce it."


@attrs.frozen(kw_only=True, repr=False)
class WhatIf:
    """What an action would change, with the citizens where they are.

    `before` and `after` are the figures of the action's city, if it has one, and `changed` those of
    every city that differs. `obstacle` says why the action is not legal now, if it is not.
    """

    action: Action
    obstacle: str | None
    before: CityReport | None
    after: CityReport | None
    changed: tuple[tuple[CityReport, CityReport], ...]
    appeared: Proposals
    vanished: Proposals

    @property
    def legal(self) -> bool:
        """Whether the action could be begun now."""
        return self.obstacle is None

    def to_json(self) -> dict[str, Any]:
        """As `freeciv-tms whatif --json` prints it."""
        return {
            "action": action_json(self.action),
            "legal": self.legal,
            "obstacle": self.obstacle,
            "before": self.before and self.before.to_json(),
            "after": self.after and self.after.to_json(),
            "appeared": [each.to_json() for each in self.appeared],
            "vanished": [each.to_json() for each in self.vanished],
        }

    def __repr__(self) -> str:
        return (
            f"<WhatIf we {self.action}: {len(self.changed)} of our cities would change,"
            f" {len(self.appeared)} plans appear, {len(self.vanished)} vanish>"
        )

    def __str__(self) -> str:
        lines = [f"If we {self.action}:"]
        if self.obstacle:
            lines.append(f"  Not legal now: {self.obstacle}")
        lines += [f"  {old.name}: {_changes(old, new)}" for old, new in self.changed]
        if not self.changed:
            lines.append("  No city's figures change.")
        lines += [f"  + {each.action}" for each in self.appeared]
        lines += [f"  - {each.action}" for each in self.vanished]
        return "\n".join(lines)


def _changes(old: CityReport, new: CityReport) -> str:
    def figures(report: CityReport) -> dict[str, int]:
        outputs, moods = report.surplus._asdict(), report.citizens._asdict()
        return {"size": report.size, **outputs, **moods, "pollution": report.pollution}

    before, after = figures(old), figures(new)
    moved = [f"{name} {n} -> {after[name]}" for name, n in before.items() if n != after[name]]
    return ", ".join(moved) or "the same surplus"


def applied(game: Game, action: Action, city: model.City | None) -> Game:
    """The game with the action complete."""
    ruleset, player = game.ruleset, game.player
    match action, city:
        case Build(building=building), model.City(id=id):
            return (
                Economy(game)
                .with_building(id, _named(ruleset.buildings, building, "building"))
                .game
            )
        case Train(unit_type=kind), model.City() as home:
            return _with_unit(game, home, _named(ruleset.unit_types, kind, "unit type"))
        case Buy(name, item), model.City():
            made = Build(name, Building(item))
            return applied(
                game, made if item in ruleset.buildings else Train(name, UnitType(item)), city
            )
        case Garrison(unit=unit), model.City(position=position) if unit in game.units:
            moved = attrs.evolve(game.units[unit], position=position)
            return attrs.evolve(game, units={**game.units, unit: moved})
        case Improve(tile=tile, extra=extra), _:
            return _improved(game, tile, extra)
        case ImproveTwice(tile=tile, first=first, extra=extra), _:
            return _improved(_improved(game, tile, first), tile, extra)
        case ImproveAndMove(name, tile, extra, old), model.City():
            return applied(_improved(game, tile, extra), Reassign(name, old, tile), city)
        case Clean(tile=tile, extra=extra), _:
            found = _known(game, tile)
            _named(ruleset.extras, extra, "extra")
            return game.with_tiles({tile: attrs.evolve(found, extras=found.extras - {extra})})
        case ChangeTerrain(tile=tile, terrain=terrain), _:
            bare = attrs.evolve(
                _known(game, tile), terrain=_named(ruleset.terrains, terrain, "terrain")
            )
            return game.with_tiles({tile: next((w.result for w in _works(game, action)), bare)})
        case Reassign(old=old, new=new), model.City() as town:
            posts = posts_of(town)
            if old not in posts:
                raise AdviceError(f"{town.name} has no citizen at {old}")
            posts[posts.index(old)] = new
            return _placed(game, town, arranged(posts))
        case Arrange(tiles=tiles, specialists=staff), model.City() as town:
            return _placed(game, town, Arrangement(frozenset(tiles), dict(staff)))
        case Research(tech), _:
            techs = player.techs.union(ruleset.path_to(_named(ruleset.techs, tech, "tech")))
            return attrs.evolve(game, player=attrs.evolve(player, techs=techs))
        case SetRates(tax, luxury, science), _:
            return Economy(game).under(rates=model.Rates(tax, luxury, science)).game
        case Revolution(government), _:
            _named(ruleset.governments, government, "government")
            return Economy(game).under(government=government).game
    raise AdviceError(f"the model cannot tell what it would change to {action}")


def obstacle(game: Game, kb: KnowledgeBase, action: Action) -> str | None:
    """Why the action cannot be begun now, or None if it can."""
    match action:
        case Build(city, building) if CanBuild(city, building) not in kb:
            bars = [HasBuilding(city, building), Obsolete(city, building), *_lacks(city, building)]
            if game.ruleset.buildings[building].genus == "SmallWonder":
                return _first(kb, bars)  # One that stands elsewhere, like the palace, can be moved.
            return _first(kb, [bars[0], WonderBuilt(building), *bars[1:]]) or _UNHEARD_OF
        case Train(city, kind) if CanTrain(city, kind) not in kb:
            return _first(kb, [*_lacks(city, kind), ReplacedBy(kind, ANY)]) or _UNHEARD_OF
        case Buy() if Plan(action) not in kb and not _affordable(kb, action):
            return "It is not in production, or the treasury cannot pay for it."
        case Improve() | ImproveTwice() | ImproveAndMove() | Clean() | ChangeTerrain():
            if not _works(game, action):
                return f"No worker of ours may do that at {action.tile}."
        case SetRates() if max(attrs.astuple(action)) > (cap := Economy(game).max_rate):
            return f"{game.player.government} allows no rate above {cap}%."
        case Research(tech) if tech in game.player.techs:
            return f"We know {tech} already."
        case Revolution(government) if government == game.player.government:
            return f"Our government is {government} already."
        case Revolution(government) if not game.meets(game.ruleset.governments[government].reqs):
            return f"We have not met the requirements of {government}."
    return None


def _lacks(city: City, item: Building | UnitType) -> list[Fact]:
    return [MissingTech(item, ANY), MissingBuilding(city, item, ANY), Barred(city, item, ANY)]


def _first(kb: KnowledgeBase, patterns: Iterable[Fact]) -> str | None:
    return next((sentence(fact) for pattern in patterns for fact in kb.query(pattern)), None)


def _affordable(kb: KnowledgeBase, action: Buy) -> bool:
    prices = kb.query(BuyPrice(action.city, ANY))
    enough = any(price.gold <= purse.gold for price in prices for purse in kb.query(Treasury))
    return enough and Producing(action.city, action.item) in kb


def _works(
    game: Game, action: Improve | ImproveTwice | ImproveAndMove | Clean | ChangeTerrain
) -> list[Work]:
    """The legal work with which the action begins."""
    works = game.works(action.tile)
    if isinstance(action, ChangeTerrain):
        return [w for w in works if w.extra is None and w.result.terrain == action.terrain]
    extra = action.first if isinstance(action, ImproveTwice) else action.extra
    cleaning = isinstance(action, Clean)
    return [w for w in works if w.extra == extra and (w.activity == "clean") == cleaning]


def _named(known: Iterable[str], name: str, kind: str) -> str:
    if name not in known:
        close = difflib.get_close_matches(name, known, n=1)
        hint = f"; did you mean {close[0]!r}?" if close else ""
        raise AdviceError(f"the ruleset has no {kind} {name!r}{hint}")
    return name


def _known(game: Game, tile: Position) -> model.Tile:
    if tile not in game.map.tiles:
        raise AdviceError(f"{game.player.name} knows no tile {tile}")
    return game.map.tiles[tile]


def _improved(game: Game, tile: Position, extra: str) -> Game:
    _known(game, tile)
    return game.with_tiles({tile: game.improved(tile, _named(game.ruleset.extras, extra, "extra"))})


def _with_unit(game: Game, home: model.City, kind: str) -> Game:
    id = 1 + max([0, *game.units, *game.foreign_units])
    unit = model.Unit(id=id, type=kind, owner=home.owner, position=home.position, home=home.id)
    return attrs.evolve(game, units={**game.units, id: unit})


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
