"""What buildings, units and moves of citizens would do to a city, as `Gain` and `Loss`.

For each output, gain less loss is the change in the city's surplus. Luxury is the exception: it is
the change in the luxury that the city has to spare or lacks, so that a content citizen counts as
the luxury it saves.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import product

from freeciv_tms import game as model
from freeciv_tms.advisor._observe.city_facts import Town
from freeciv_tms.advisor._observe.ruleset_facts import (
    discovered,
    discoveries,
    entertainers,
    kind_of,
    roles_of,
    trainable,
)
from freeciv_tms.economy import Arrangement, CityModel, Economy
from freeciv_tms.engine import Fact
from freeciv_tms.facts import (
    Action,
    Build,
    Building,
    Gain,
    KeepsOrder,
    Loss,
    Prospect,
    Reassign,
    Resource,
    Sell,
    Specialist,
    Tile,
    Train,
    UnitType,
    WonderGain,
)
from freeciv_tms.game import Ruleset

_OUTPUTS: tuple[tuple[int, Resource], ...] = (
    (0, "food"), (1, "shield"), (2, "trade"), (3, "gold"), (5, "science"),
)  # fmt: skip
_SERVICES: dict[str, Resource] = {"defender": "defence", "settler": "expansion", "worker": "work"}
_UNLIMITED = 8  # the room that a city is reckoned to gain when its last limit goes
_FORESIGHT = 6  # discoveries; no built-in pack asks for a tech that is further off for its Gain
_RELEASES = 3  # the free tiles that are tried for a spare entertainer


def signed(action: Action, resource: Resource, amount: int) -> Iterator[Gain | Loss]:
    if amount:
        yield (Gain if amount > 0 else Loss)(action, resource, abs(amount))


def difference(
    action: Action, before: CityModel, after: CityModel, luxury: int | None = None
) -> Iterator[Gain | Loss]:
    """The gains and losses of an action. New upkeep is a loss even where a gain outweighs it."""
    old, new = before.report, after.report
    if old.surplus != new.surplus or old.usage != new.usage:
        for index, resource in _OUTPUTS:
            net = new.surplus[index] - old.surplus[index]
            loss = max(0, -net, new.usage[index] - old.usage[index])
            if loss:
                yield Loss(action, resource, loss)
            if net + loss:
                yield Gain(action, resource, net + loss)
    margin = after.luxury_margin - before.luxury_margin
    yield from signed(action, "luxury", margin if luxury is None else luxury)


def _addition(
    town: Town, action: Action, add: Callable[[CityModel], CityModel]
) -> Iterator[Gain | Loss]:
    """A building or unit is credited with the most calm it brings now, or under strain."""
    before, after = town.model, add(town.model)
    calm = [add(each).luxury_margin - each.luxury_margin for each in town.strained]
    luxury = max([after.luxury_margin - before.luxury_margin, *calm])
    yield from difference(action, before, after, luxury)
    yield from signed(action, "treasury", before.treasury_upkeep - after.treasury_upkeep)
    if isinstance(action, Build):
        yield from _growth(action, before, after)


def _growth(action: Action, before: CityModel, after: CityModel) -> Iterator[Gain | Loss]:
    if (limit := before.size_limit) is not None:
        lifted = limit + _UNLIMITED if after.size_limit is None else after.size_limit
        yield from signed(action, "room", lifted - limit)
    # Keeping a share of the granary shortens each round of growth, as more food would.
    kept, more_kept = (min(each.bonus("Growth_Food"), 90) for each in (before, after))
    if more_kept > kept and (limit is None or before.city.size < limit - 1):
        food = max(0, before.report.surplus.food)
        yield from signed(action, "growth", food * (more_kept - kept) // (100 - more_kept))


class _Additions:
    """Forecasts for one city, each worked out once for all the additions that are alike."""

    def __init__(self, town: Town) -> None:
        self._town = town
        self._known = _forecasts_for(*(each._standing_key for each in (town.model, *town.strained)))

    def forecast(
        self, action: Action, likeness: Hashable, add: Callable[[CityModel], CityModel]
    ) -> list[Gain | Loss]:
        if likeness in self._known:
            return [type(f)(action, f.resource, f.amount) for f in self._known[likeness]]
        found = self._known[likeness] = list(_addition(self._town, action, add))
        return found


@lru_cache(maxsize=256)
def _forecasts_for(*variants: Hashable) -> dict[Hashable, list[Gain | Loss]]:
    """They outlast a discovery, a neighbour's move, and a spell at other rates."""
    return {}


def buildings(town: Town, only: Collection[str] | None) -> Iterator[Fact]:
    """The buildings in sight that the city lacks, and the wonders that it could begin now.

    Given `only` some, it leaves out the others.
    """
    game, city, additions = town.game, town.city, _Additions(town)
    for name in in_sight(game.ruleset, game.player.techs):
        if name in city.buildings or not (only is None or name in only):
            continue
        kind = game.ruleset.buildings[name]
        if not kind.is_wonder or (
            name not in game.wonders and game.meets(kind.reqs, city=city, tile=city.position)
        ):
            # Most buildings do nothing for a given city but cost upkeep.
            matters = any(each.is_affected_by(name) for each in (town.model, *town.strained))
            likeness = name if matters else town.model.building_upkeep(name)
            add = partial(CityModel.with_building, name=name)
            yield from additions.forecast(Build(town.name, Building(name)), likeness, add)


@lru_cache(maxsize=8)
def in_sight(ruleset: Ruleset, known: frozenset[str]) -> list[str]:
    """The buildings that are a few discoveries away at most, and all that make room for growth."""
    limits = ruleset.effects_of("Size_Adj") + ruleset.effects_of("Size_Unlimit")
    roomy = {req.name for effect in limits for req in effect.reqs if req.kind == "Building"}

    return [
        name
        for name, kind in ruleset.buildings.items()
        if kind_of(kind) not in ("coinage", "special")
        and (name in roomy or discoveries(ruleset, known, kind.reqs) <= _FORESIGHT)
    ]


def sales(town: Town) -> Iterator[Fact]:
    """The upkeep to be saved on buildings that do nothing for the city's figures."""
    city, kinds = town.city, town.game.ruleset.buildings
    for name in () if city.did_sell else city.buildings:
        upkeep = town.model.building_upkeep(name)
        if upkeep and kinds[name].genus == "Improvement" and not town.model.is_affected_by(name):
            action = Sell(town.name, Building(name))
            yield Gain(action, "treasury" if town.model.treasury_upkeep else "gold", upkeep)
            yield Gain(action, "price", town.model.build_cost(model.Production("building", name)))


def units(town: Town, *, everything: bool) -> Iterator[Fact]:
    additions, ruleset = _Additions(town), town.game.ruleset
    for kind in trainable(ruleset) if everything else discovered(ruleset, town.game.player.techs):
        if not (possible := town.game.meets(kind.reqs, city=town.city)) and not everything:
            continue
        action = Train(town.name, UnitType(kind.name))
        yield from (Gain(action, _SERVICES[r], 1) for r in roles_of(kind) if r in _SERVICES)
        yield from signed(action, "citizens", -kind.pop_cost)
        if possible:
            add = partial(CityModel.with_unit, unit_type=kind.name)
            yield from additions.forecast(action, likeness_of(town.model, kind), add)


def likeness_of(city: CityModel, kind: model.UnitType) -> Hashable:
    """Units of equal likeness do the same to the city that trains them."""
    unrest = kind.happy_cost if "FieldUnit" in kind.flags else 0
    return city.unit_upkeep(kind.name), kind.is_military, unrest


def wonders(town: Town, elsewhere: Mapping[str, Callable[[], Economy]]) -> Iterator[Fact]:
    """What the city would gain by each wonder that is built in another city."""
    before = town.model
    for name, economy in elsewhere.items():
        after = economy().city(town.city.id)
        food, shield, _, gold, _, science = after.report.surplus.minus(before.report.surplus)
        gain = food + shield + gold + science
        if town.strained:  # Calm is worth nothing to a city that is in no danger of losing it.
            gain += after.luxury_margin - before.luxury_margin
        if gain > 0:
            yield WonderGain(town.name, Building(name), gain)


def reassignments(town: Town, points: Callable[[Arrangement], float]) -> Iterator[Fact]:
    """Hiring an entertainer in a city in disorder, and releasing one in a city that is not."""
    city, idle = town.city, entertainers(town.game.ruleset)
    olds: list[Tile | Specialist]
    news: list[Tile | Specialist]
    if town.model.report.disorder:
        olds = [*map(Tile, city.worked), *map(Specialist, city.specialists.keys() - idle)]
        news = [*idle[:1]]
    else:
        olds = [kind for kind in idle if kind in city.specialists]
        news = [Tile(position) for position in town.free_tiles[:_RELEASES]]
        news += [kind for kind in town.professions if kind not in idle]
    for old, new in product(olds, news):
        action, after = Reassign(town.name, old, new), town.moved(old, new)
        yield from difference(action, town.model, after)
        yield Prospect(action, round(points(after.arrangement), 1))
        if not after.report.disorder:
            yield KeepsOrder(action)
