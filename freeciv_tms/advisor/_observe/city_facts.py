"""Facts of each own city: its figures, which change seldom, and its stocks, which always do."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import Literal, cast

from freeciv_tms.advisor._decide.worth import DEFAULT_GOALS
from freeciv_tms.advisor._observe.ruleset_facts import entertainers, kind_of, roles_of, trainable
from freeciv_tms.advisor._observe.view import Section, View
from freeciv_tms.economy import Arrangement, CityModel
from freeciv_tms.engine import Fact
from freeciv_tms.facts import (
    Bought,
    Building,
    BuildRate,
    BuyPrice,
    Citizens,
    CityAt,
    CityGoal,
    CitySize,
    CostToBuy,
    Disorder,
    Employs,
    Entertained,
    FoodStock,
    FreeTile,
    FreshStart,
    GranarySize,
    HasBuilding,
    Invested,
    MartialLaw,
    MaxSize,
    NeedsPolice,
    Producing,
    Queued,
    Resource,
    ShieldStock,
    Specialist,
    Surplus,
    Tile,
    UnitType,
    UnrestAhead,
    Upkeep,
    Works,
)
from freeciv_tms.game import City, Position, Production, Ruleset

ON_REQUEST = (Upkeep,)

Category = Literal["unit", "building", "wonder"]
Post = Position | str
"""Where one citizen works: a tile, or a kind of specialist."""


def posts_of(city: City) -> list[Post]:
    posts: list[Post] = [*city.worked]
    posts += Counter(city.specialists).elements()
    return posts


def arranged(posts: Sequence[Post]) -> Arrangement:
    tiles = frozenset(post for post in posts if not isinstance(post, str))
    return Arrangement(tiles, Counter(post for post in posts if isinstance(post, str)))


class Town:
    """One city, with the variants of it against which remedies for unrest are measured."""

    def __init__(self, view: View, model: CityModel) -> None:
        self.view, self.game, self.model = view, view.game, model
        self.city = model.city
        self.name = view.names[model.city.id]

    @property
    def key(self) -> object:
        """It stays equal until something bears on the city, or on a tile that it could work now.

        The model's own `key` covers its neighbours' tiles too.
        """
        return self.model._own_key

    def section(self, title: str, facts: Callable[..., Iterable[Fact]], *more: object) -> Section:
        """The section of `facts(town, *more)`, called by the title and the city's name.

        They may rest on the city and its `key`, the player, the turn and the user's wishes.
        Whatever else they rest on must be among `more`.
        """
        key = self.key, self.city, self.game.player, self.game.turn, self.view.wishes, more
        return Section(f"{title} {self.name}", key, partial(facts, self, *more))

    @cached_property
    def free_tiles(self) -> list[Position]:
        """The tiles that a citizen could move to, richest first."""
        free = set(self.model.workable) - self.city.worked
        return sorted(free, key=lambda position: (-self.richness(position), position))

    def richness(self, position: Position) -> int:
        return sum(self.model.tile_yield(position))

    @cached_property
    def professions(self) -> list[Specialist]:
        kinds = self.game.ruleset.specialists.values()
        return [Specialist(k.name) for k in kinds if self.game.meets(k.reqs, city=self.city)]

    def moved(self, old: Post, new: Post) -> CityModel:
        """The city with one citizen moved between tiles or kinds of specialist."""
        posts = posts_of(self.city)
        posts.remove(old)
        return self.model.with_arrangement(arranged([*posts, new]))

    @cached_property
    def unentertained(self) -> CityModel:
        """The city with its entertainers on free tiles or, failing those, at other work."""
        idle, size = entertainers(self.game.ruleset), self.city.size
        if self.city.specialists.keys().isdisjoint(idle):
            return self.model
        posts = [post for post in posts_of(self.city) if post not in idle]
        posts += self.free_tiles
        posts += [next((kind for kind in self.professions if kind not in idle), idle[0])] * size
        return self.model.with_arrangement(arranged(posts[:size]))

    @cached_property
    def grown(self) -> CityModel:
        return self.model.grown()

    @cached_property
    def build_rate(self) -> int:
        """The shields of a turn in order."""
        model = self.model
        while model.report.disorder and (calmer := model.with_entertainer()):
            model = calmer
        return model.report.surplus.shield

    def price_of(self, item: Production) -> int:
        """What it costs to have an item next turn, or 0 if it cannot be bought."""
        city = self.city
        if city.did_buy or city.turn_founded == self.game.turn:
            return 0
        return 0 if item.kind == "unit" and city.anarchy else self.model.buy_cost(item)

    @cached_property
    def strained(self) -> list[CityModel]:
        """Those variants of the city that would be in disorder."""
        variants = (self.unentertained, self.grown)
        return [each for each in variants if each is not self.model and each.luxury_margin < 0]


def sections(town: Town) -> Iterator[Section]:
    name, key = town.name, town.key
    yield Section(f"the figures of {name}", key, partial(_figures, town))
    yield town.section("the stores of", _stocks)


def requested(town: Town) -> Iterator[Section]:
    if town.view.is_asked(ON_REQUEST):
        yield Section(f"the upkeep in {town.name}", town.key, partial(_upkeep, town))


def _upkeep(town: Town) -> Iterator[Fact]:
    for name in town.city.buildings:
        yield Upkeep(town.name, Building(name), town.model.building_upkeep(name))


def _figures(town: Town) -> Iterator[Fact]:
    """What follows from the model's key alone."""
    name, city, model = town.name, town.city, town.model
    yield CityAt(name, Tile(city.position))
    yield CitySize(name, city.size)
    yield GranarySize(name, model.granary_size)
    if model.size_limit is not None:
        yield MaxSize(name, model.size_limit)
    yield from (HasBuilding(name, Building(building)) for building in city.buildings)
    yield from (Works(name, Tile(position)) for position in (city.position, *city.worked))
    yield from (FreeTile(name, Tile(position)) for position in town.free_tiles)
    yield from (Employs(name, Specialist(kind), n) for kind, n in city.specialists.items())
    for output, amount in model.report.surplus._asdict().items():
        yield Surplus(name, cast(Resource, output), amount)
    moods = model.report.citizens
    yield Citizens(name, "happy", moods.happy)
    yield Citizens(name, "content", moods.content)
    yield Citizens(name, "unhappy", moods.unhappy)
    yield Citizens(name, "angry", moods.angry)
    yield BuildRate(name, town.build_rate)
    if model.martial_law:
        yield MartialLaw(name)
    if police := model.police:
        yield NeedsPolice(name, police)
    if model.report.disorder:
        yield Disorder(name, max(1, -model.luxury_margin))
    elif town.grown.luxury_margin < 0:
        yield UnrestAhead(name, -town.grown.luxury_margin)
    if town.unentertained is not model and town.unentertained.luxury_margin < 0:
        yield Entertained(name, -town.unentertained.luxury_margin)


def _stocks(town: Town) -> Iterator[Fact]:
    """The goals, the stores and the production."""
    name, city, model = town.name, town.city, town.model
    yield from (CityGoal(name, goal, town.view.goal(city.id, goal)) for goal in DEFAULT_GOALS)
    yield FoodStock(name, city.food_stock)
    for category, example in _examples(town.game.ruleset).items():
        yield ShieldStock(name, category, model.shields_towards(example))
    if city.production:
        yield Producing(name, item_of(city.production))
        yield Invested(name, city.shield_stock)
        if price := town.price_of(city.production):
            yield BuyPrice(name, price)
    yield from (Queued(name, item_of(item)) for item in city.worklist)
    if city.did_buy:
        yield Bought(name)
    if town.game.turn - max(city.turn_last_built, city.turn_founded) <= 1:
        yield FreshStart(name)


def item_of(production: Production) -> Building | UnitType:
    return UnitType(production.name) if production.kind == "unit" else Building(production.name)


def purchases(town: Town, buildings: Iterable[str]) -> Iterator[Fact]:
    """What the treasury could pay for: the present production, these buildings, and units."""
    game, city = town.game, town.city
    items = {Production("building", name) for name in buildings}
    items.update(_useful_units(game.ruleset, game.player.techs), filter(None, [city.production]))
    for item in items:
        if 0 < (price := town.price_of(item)) <= game.player.gold:
            yield CostToBuy(town.name, item_of(item), price)


@lru_cache(maxsize=4)
def _useful_units(ruleset: Ruleset, techs: frozenset[str]) -> list[Production]:
    return [
        Production("unit", kind.name)
        for kind in trainable(ruleset)
        if {"defender", "settler", "worker"}.intersection(roles_of(kind))
        and all(req.name in techs for req in kind.reqs if req.kind == "Tech" and req.present)
    ]


@lru_cache(maxsize=4)
def _examples(ruleset: Ruleset) -> dict[Category, Production]:
    """One item of each category. The penalty for a change of production is the same for all."""
    examples: dict[Category, Production] = {}
    for name in ruleset.unit_types:
        examples.setdefault("unit", Production("unit", name))
    for name, building in ruleset.buildings.items():
        if kind_of(building) != "coinage":
            category: Category = "wonder" if building.is_wonder else "building"
            examples.setdefault(category, Production("building", name))
    return examples
