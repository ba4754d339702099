"""What buildings and units would be worth to a city, once it has grown and been placed anew.

`Gain` is exact for the city as it stands. A `Prospect` looks past today's rates and placement, so
it holds still from turn to turn, and a city finishes what it has begun.
"""

from collections.abc import Hashable, Iterator
from functools import cached_property

from freeciv_tms.advisor._observe.city_facts import Town
from freeciv_tms.advisor._observe.course import Course
from freeciv_tms.advisor._observe.forecasts import in_sight, likeness_of
from freeciv_tms.advisor._observe.ruleset_facts import roles_of, trainable
from freeciv_tms.advisor._observe.valuation import Valuation, has_room
from freeciv_tms.economy import CityModel
from freeciv_tms.engine import Fact
from freeciv_tms.facts import Build, Building, Prospect, Train, UnitType

_SAMPLES = 3
"""How many cities stand for all, in valuing a wonder or a building that waits for research."""


class Prospects:
    """The prospects of one city."""

    def __init__(self, valuation: Valuation, town: Town) -> None:
        self._valuation, self._town, self._game = valuation, town, town.game
        self._usual = valuation.usual.city(town.city.id)

    @cached_property
    def key(self) -> object:
        player = self._game.player
        return self._usual.key, player.techs, self._valuation.key(self._town.city.id)

    def buildings(self, *, ahead: bool) -> dict[str, float]:
        """The points of each improvement that would change something; if `ahead`, of later ones."""
        city, game = self._town.city, self._game
        return self._town.view.recall(
            ("buildings", city.id),
            (self.key, game.wonders, ahead),
            lambda: {
                name: self.adding(self._grown.with_building(name))
                for name in in_sight(game.ruleset, game.player.techs)
                if name not in city.buildings
                and not (kind := game.ruleset.buildings[name]).is_wonder
                and self._grown.is_affected_by(name)
                and (ahead or game.meets(kind.reqs, city=city, tile=city.position))
            },
        )

    def units(self) -> Iterator[Fact]:
        """What a unit would do to its city by its upkeep, and by keeping order."""
        known: dict[Hashable, float] = {}
        for kind in trainable(self._game.ruleset):
            if "soldier" in roles_of(kind) and self._game.meets(kind.reqs, city=self._town.city):
                if (likeness := likeness_of(self._grown, kind)) not in known:
                    known[likeness] = self.adding(self._grown.with_unit(kind.name))
                yield Prospect(Train(self._town.name, UnitType(kind.name)), known[likeness])

    def adding(self, changed: CityModel) -> float:
        return round(self._valuation.potential(changed) - self._potential, 1)

    def from_elsewhere(self, host: Town, wonder: str) -> float:
        """What a wonder in another city would add here."""
        with_it = self._valuation.usual.with_building(host.city.id, wonder)
        return self.adding(self._ahead(with_it.city(self._town.city.id)))

    def at_home(self, wonder: str) -> float:
        return self.adding(self._grown.with_building(wonder))

    @cached_property
    def _grown(self) -> CityModel:
        return self._ahead(self._usual)

    def _ahead(self, model: CityModel) -> CityModel:
        for _ in range(int(self._town.view.setting("basics.sizes_ahead"))):
            if has_room(model) and len(model.workable) > model.city.size:
                model = model.grown()
        return model

    @cached_property
    def _potential(self) -> float:
        return self._valuation.potential(self._grown)


def samples(course: Course) -> list[Town]:
    """The largest city, and others down to a middling one."""
    towns = sorted(course.towns, key=lambda town: (-town.city.size, town.city.id))
    step = max(1, len(towns) // (2 * _SAMPLES - 2))
    return towns[::step][:_SAMPLES]


def wonder_hosts(course: Course) -> list[Town]:
    """The cities that build fastest, and those that are at a wonder already."""
    kinds, number = course.view.game.ruleset.buildings, int(course.view.setting("wonders.hosts"))
    fastest = sorted(course.towns, key=lambda town: (-town.build_rate, town.city.id))[:number]
    return [
        town
        for town in course.towns
        if town in fastest
        or (
            (item := town.city.production)
            and item.kind == "building"
            and kinds[item.name].is_wonder
        )
    ]


def wonders(course: Course, host: Town, prospects: dict[int, Prospects]) -> dict[str, float]:
    """The points of each great wonder that a city could begin, for the whole empire."""
    view, game, own = course.view, course.view.game, prospects[host.city.id]
    tried = samples(course)
    leader, others = tried[0], tried[1:] or tried[:1]

    def elsewhere(name: str) -> float:
        if len(course.towns) < 2 or not view.economy.reaches_other_cities(name):
            return 0
        return view.recall(
            ("wonder", name),
            ([prospects[town.city.id].key for town in tried], len(course.towns)),
            lambda: (
                (len(course.towns) - 1)
                * sum(prospects[town.city.id].from_elsewhere(leader, name) for town in others)
                / len(others)
            ),
        )

    at_home = view.recall(
        ("wonders", host.city.id),
        (own.key, game.wonders, game.destroyed_wonders),
        lambda: {
            name: own.at_home(name) if host.model.is_affected_by(name) else 0
            for name, kind in game.ruleset.buildings.items()
            if kind.genus == "GreatWonder"
            and name not in game.wonders
            and name not in game.destroyed_wonders
            and game.meets(kind.reqs, city=host.city, tile=host.city.position)
        },
    )
    return {name: round(points + elsewhere(name), 1) for name, points in at_home.items()}


def building_facts(town: Town, points: dict[str, float]) -> Iterator[Fact]:
    return (Prospect(Build(town.name, Building(name)), each) for name, each in points.items())
