"""The model of one city, and its what-ifs.

A model never changes. Each what-if gives another model, with the citizens where they were unless
it is about them, and none asks whether the change would be legal.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from functools import cached_property

import attrs

from freeciv_tms._rounding import divided_up
from freeciv_tms.economy import _prices
from freeciv_tms.economy._aims import Aims, wishes
from freeciv_tms.economy._army import Army, is_in_the_field
from freeciv_tms.economy._circumstances import Circumstances
from freeciv_tms.economy._errors import EconomyError, look_up
from freeciv_tms.economy._land import Fields, Land
from freeciv_tms.economy._nation import Nation
from freeciv_tms.economy._optimum import AvailableJobs, optimum, settled
from freeciv_tms.economy._outputs import NOTHING, SCIENCE, Outputs
from freeciv_tms.economy._report import Arrangement, CityReport
from freeciv_tms.economy._scope import CITY_EFFECTS
from freeciv_tms.game import City, Position, Production, Rates, Tile, Unit


class CityModel:
    """One city's figures, exactly as the server computes them. `Economy.city` makes one."""

    def __init__(self, place: Circumstances, city: City, tiles: Mapping[Position, Tile]) -> None:
        self._place = place
        self._game = place.game
        self._tiles = tiles  # those that a what-if has changed
        self._city = city

    def __repr__(self) -> str:
        food, shield, trade, *_ = self.report.surplus
        state = ", in disorder" if self.report.disorder else ""
        return (
            f"<CityModel {self.city.name}, size {self.city.size}:"
            f" {food:+} food, {shield:+} shield, {trade:+} trade{state}>"
        )

    @property
    def city(self) -> City:
        """The city that is modelled, with the changes of any what-if."""
        return self._city

    @cached_property
    def report(self) -> CityReport:
        """What the city makes, loses and uses in a turn, and how its citizens feel."""
        return self._report_with(self._city.worked, self._city.specialists)

    def _report_with(
        self, worked: frozenset[Position], specialists: Mapping[str, int]
    ) -> CityReport:
        place, city = self._place, self._city
        gathered = place.gathered(worked, specialists, self._tiles)
        figures = settled(place.ledger, gathered, sum(specialists.values()))
        moods = figures.citizens
        happy = city.size >= place.rules.celebrate_size_limit and moods._are_happy(city.size)
        return CityReport(
            id=city.id,
            name=city.name,
            player=city.owner,
            size=city.size,
            surplus=figures.surplus,
            production=figures.production,
            waste=figures.waste,
            usage=figures.usage,
            citizens=moods,
            specialists=specialists,
            pollution=figures.pollution,
            disorder=moods.balance < 0,
            happy=happy,
            celebrating=happy and place.was_celebrating,
        )

    @cached_property
    def key(self) -> Hashable:
        """A value that stays equal from turn to turn until something bears on this city.

        Models with equal keys give equal reports, yields, upkeep, build costs and placements, and
        so do their what-ifs, except for `under`. The turn and the stocks are no part of it.
        """
        return self._own_key, self._land.key

    @cached_property
    def _own_key(self) -> Hashable:
        """Like `key`, for as long as no citizen is put on a tile that is not `workable`."""
        return self._key_at_any_rates, self._place.ledger.rates

    @cached_property
    def _key_at_any_rates(self) -> Hashable:
        """Models with equal ones have an equal `_own_key` under equal rates."""
        index = self._place.nation.index
        return (
            self._key_without_land,
            self._land.own_key(self._city.worked, index.required_extras),
            self.workable,
            index.looks_around and tuple(map(self.tile_yield, self._land.tiles)),
        )

    @property
    def _standing_key(self) -> Hashable:
        """Like `key`, for as long as the citizens stay where they are."""
        if self._tiles or self._place.nation.index.looks_around:
            return self.key
        tiles = map(self._game.map.tiles.get, sorted([self._city.position, *self._city.worked]))
        ground = tuple([tile and (tile.terrain, tile.extras) for tile in tiles])
        return self._key_without_land, self._place.ledger.rates, ground

    @cached_property
    def _key_without_land(self) -> Hashable:
        place, city, game = self._place, self._city, self._game
        return (
            (city.id, city.name, city.position, city.buildings, city.was_happy, city.worked),
            frozenset(city.specialists.items()),
            (place.nation.effects.key, place.bits, place.ledger.but_rates, place.army),
            (game.settings, place.distance_to_seat, place.enemy_citizens),
            place.nation.index.buildings_widen_empire and len(game.cities),
        )

    @property
    def _tile_key(self) -> Hashable:
        """Models with equal ones give an equal `tile_yield` in the city's reach, `as_if` or not."""
        if self._place.nation.index.looks_around:
            return self.key
        return self._place.tile_prices, self._land.key

    def bonus(self, effect_type: str) -> int:
        """The sum of the effects of one type on this city, such as "Growth_Food"."""
        if effect_type in CITY_EFFECTS and not CITY_EFFECTS[effect_type].output:
            return self._place.effects(effect_type)
        city, centre = self._city, self._place.centre
        return self._game.effect(effect_type, city=city, tile=city.position, as_if=centre)

    # Citizens and tiles

    @property
    def arrangement(self) -> Arrangement:
        """Where the citizens work."""
        return Arrangement(self._city.worked, self._city.specialists)

    @property
    def workable(self) -> tuple[Position, ...]:
        """The tiles beside the centre that the city works or could start to work now."""
        return self._land.workable(self._fields)

    @property
    def _workable_yields(self) -> list[Outputs]:
        return [*map(self._fields.yields.__getitem__, self.workable)]

    def tile_yield(self, position: Position, *, as_if: Tile | None = None) -> Outputs:
        """What a tile gives this city when worked. An unknown tile gives nothing."""
        tile = as_if or self._tiles.get(position) or self._game.map.tiles.get(position)
        return self._place.ground(position, tile).yields if tile else NOTHING

    def specialist_yield(self, name: str) -> Outputs:
        """What one specialist of a kind gives, before the city's bonuses."""
        look_up(self._game.ruleset.specialists, name, "specialist")
        return self._place.effects.specialist(name)

    def _available(self, tiles: Collection[Position]) -> tuple[AvailableJobs, list[list[Position]]]:
        """The jobs on these tiles and at the specialists' desks, and the tiles behind each."""
        place, size = self._place, self._city.size
        jobs, fields = self._fields.jobs(tiles, size)
        return AvailableJobs(size, place.centre_yield, jobs + place.desks), fields

    def _best_surplus(self, aims: Aims) -> Outputs:
        """The surplus that `place` would reach, for aims that are a weighted sum and no more."""
        available, _ = self._available(self.workable)
        return optimum(self._place.ledger, available, wishes(aims, 0, can_celebrate=False)).surplus

    @property
    def _food_upkeep(self) -> int:
        """What the citizens and units eat."""
        return self._place.bills[0].food

    # Order and growth

    @cached_property
    def luxury_margin(self) -> int:
        """The luxury that the city could lose and keep order. If negative, what it lacks."""
        needed = self._place.ledger.mood_inputs.luxury_for_order(self._specialists)
        return self.report.production.luxury - needed

    @property
    def _price_of_discontent(self) -> int:
        """The luxury that would make up for a content citizen, once the city has grown by one."""
        grown = self._place.ledger.mood_inputs._replace(size=self.city.size + 1)
        soured = grown._replace(born_content=grown.born_content - 1)
        return soured.luxury_for_order(0) - grown.luxury_for_order(0)

    @property
    def _science_of_all_trade(self) -> int:
        return self.report.surplus.trade * self._place.ledger.accounts[SCIENCE].bonus // 100

    @property
    def martial_law(self) -> int:
        """How many citizens one more military unit in the city could calm: 0 at the cap."""
        army, effects = self._place.army, self._place.effects
        reinforced = army._replace(garrison=army.garrison + 1)
        return reinforced.martial_law(effects) - army.martial_law(effects)

    @property
    def police(self) -> int:
        """How many of the military units in the city it could not lose and keep order."""
        army = self._place.army
        if not army.martial_law(self._place.effects):
            return 0
        fewer = (self._with(army=army._replace(garrison=n)) for n in range(army.garrison))
        return next((n for n, city in enumerate(fewer) if not city.report.disorder), army.garrison)

    @property
    def granary_size(self) -> int:
        """The stock of food at which the city grows."""
        return _prices.granary_size(self._game, self._city.size)

    @property
    def turns_to_grow(self) -> int | None:
        """Turns until the granary is full or rapture grows the city, or None if neither will."""
        city, report = self._city, self.report
        turns = _turns(self.granary_size - city.food_stock, report.surplus.food)
        if turns is None or not report.happy or self.bonus("Rapture_Grow") <= 0:
            return turns
        delay = self._game.settings.rapturedelay
        return min(turns, delay - city.rapture % delay if report.celebrating else delay + 1)

    @property
    def size_limit(self) -> int | None:
        """The size beyond which the city cannot grow, or None if there is none."""
        return None if self.bonus("Size_Unlimit") > 0 else self.bonus("Size_Adj")

    @property
    def size_limit_lifters(self) -> tuple[str, ...]:
        """The buildings that would each raise the limit, be they buildable yet or not."""
        limit, ruleset = self.size_limit, self._game.ruleset
        if limit is None:
            return ()
        effects = ruleset.effects_of("Size_Adj") + ruleset.effects_of("Size_Unlimit")
        named = {req.name for effect in effects for req in effect.reqs if req.kind == "Building"}
        limits = {b: self.with_building(b).size_limit for b in ruleset.buildings if b in named}
        return tuple(name for name, lifted in limits.items() if lifted is None or lifted > limit)

    # Prices

    def build_cost(self, item: Production) -> int:
        """The shields that a building or unit takes in this city."""
        return _prices.build_cost(self._place, item)

    def shields_towards(self, item: Production) -> int:
        """The stock that would count towards an item, after any penalty for changing to it."""
        return _prices.shields_towards(self._place, item, self.report.surplus.shield)

    @property
    def makes_coinage(self) -> bool:
        """Whether it turns its shields into gold, and so finishes nothing."""
        item = self.city.production
        return item is not None and _prices.is_coinage(self._game, item)

    def turns_to_build(self, item: Production) -> int | None:
        """Turns until an item would be finished, or None if it never would."""
        missing = self.build_cost(item) - self.shields_towards(item)
        return 1 if missing <= 0 else _turns(missing, self.report.surplus.shield)

    def buy_cost(self, item: Production) -> int:
        """The gold that it takes to change to an item, if need be, and finish it now."""
        return _prices.buy_cost(self._place, item, self.shields_towards(item))

    def building_upkeep(self, name: str) -> int:
        """The gold a turn that a building costs here."""
        return self._place.building_upkeep(look_up(self._game.ruleset.buildings, name, "building"))

    def unit_upkeep(self, unit_type: str) -> Outputs:
        """What one more unit would add to the upkeep, be it the city or the treasury that pays."""
        army, effects, game = self._place.army, self._place.effects, self._game
        larger = army.with_unit(look_up(game.ruleset.unit_types, unit_type, "unit type"))
        return larger.upkeep(game, effects).minus(army.upkeep(game, effects))

    @property
    def treasury_upkeep(self) -> int:
        """The gold a turn that the nation pays for this city, which `usage` does not show."""
        return self._place.bills[1]

    # What-ifs

    def is_affected_by(self, building: str) -> bool:
        """Whether building or losing it could change more than the upkeep here.

        This is much quicker than the what-if, and errs only towards True.
        """
        look_up(self._game.ruleset.buildings, building, "building")
        return self._place.nation.notices(self._place.bits, building)

    def with_building(self, name: str) -> "CityModel":
        """With one more building or wonder."""
        return self._rebuilt(name, self._city.buildings | {name})

    def without_building(self, name: str) -> "CityModel":
        """With a building sold or lost."""
        return self._rebuilt(name, self._city.buildings - {name})

    def with_tile(self, position: Position, tile: Tile) -> "CityModel":
        """With other terrain or extras on a tile, such as `Game.improved` gives."""
        model = CityModel(self._place, self._city, {**self._tiles, position: tile})
        nation = self._place.nation
        if nation.index.looks_around:
            return model._with(nation=nation.becoming(self._game.with_tiles({position: tile})))
        return model._with() if position == self._city.position else model

    def with_arrangement(self, arrangement: Arrangement) -> "CityModel":
        """With the citizens at other work."""
        city, worked, specialists = self._city, arrangement.worked, arrangement.specialists
        for name in specialists:
            look_up(self._game.ruleset.specialists, name, "specialist")
        placed = len(worked) + sum(specialists.values())
        if placed != city.size or min(specialists.values(), default=0) < 0:
            raise EconomyError(f"{city.name} has {city.size} citizens to place, not {placed}")
        if strays := sorted(
            p for p in worked - city.worked if p not in self._land.tiles or p == city.position
        ):
            raise EconomyError(f"a citizen of {city.name} cannot be put on the tile {strays[0]}")
        city = attrs.evolve(city, worked=worked, specialists=specialists)
        return CityModel(self._place, city, self._tiles)

    def with_entertainer(self) -> "CityModel | None":
        """With another specialist, or else the poorest worker, made one. None if there is none."""
        worked, staff = set(self._city.worked), Counter(self._city.specialists)
        best = max(self._professions, key=lambda name: self.specialist_yield(name).luxury)
        if others := sorted(staff.keys() - {best}):
            staff[others[0]] -= 1
        elif worked:
            worked.remove(min(worked, key=self._richness))
        else:
            return None
        staff[best] += 1
        return self.with_arrangement(Arrangement(frozenset(worked), staff))

    def grown(self) -> "CityModel":
        """One size larger, the newcomer on the richest free tile or else a specialist."""
        city = self._city
        worked, staff = city.worked, Counter(city.specialists)
        if free := set(self.workable) - worked:
            worked |= {max(free, key=self._richness)}
        else:
            staff[self._professions[0]] += 1
        larger = attrs.evolve(city, size=city.size + 1, worked=worked, specialists=dict(staff))
        return self._with(city=larger)

    def with_unit(self, unit_type: str) -> "CityModel":
        """With one more unit, which the city supports and which stands in it."""
        kind = look_up(self._game.ruleset.unit_types, unit_type, "unit type")
        return self._with(army=self._place.army.with_unit(kind))

    def without_unit(self, unit: Unit) -> "CityModel":
        """Without one of the units that it supports."""
        if unit.home != self._city.id or unit.type not in self._place.army.supported:
            raise EconomyError(f"{self._city.name} does not support {unit}")
        kind, at_home = (
            self._game.ruleset.unit_types[unit.type],
            unit.position == self._city.position,
        )
        army = self._place.army.without_unit(kind, afield=self.misses(unit), at_home=at_home)
        return self._with(army=army)

    def misses(self, unit: Unit) -> bool:
        """Whether a unit of the city's is in the field, where some governments feel its absence."""
        return unit.home == self._city.id and is_in_the_field(self._game, unit)

    def under(self, *, government: str | None = None, rates: Rates | None = None) -> "CityModel":
        """Under another government, other rates or both. Rates are taken even beyond the cap."""
        return self._with(nation=self._place.nation.under(government, rates, frozenset()))

    def _rebuilt(self, name: str, buildings: frozenset[str]) -> "CityModel":
        look_up(self._game.ruleset.buildings, name, "building")
        nation, city = self._place.nation, attrs.evolve(self._city, buildings=buildings)
        reaches_far = name in nation.index.far_reaching
        return self._with(nation=nation.with_city(city) if reaches_far else nation, city=city)

    def _with(
        self, *, nation: Nation | None = None, city: City | None = None, army: Army | None = None
    ) -> "CityModel":
        old, city = self._place, city or self._city
        centre = self._tiles.get(city.position, old.centre)
        place = Circumstances(nation or old.nation, city, army or old.army, centre)
        return CityModel(place, city, self._tiles)

    @property
    def _specialists(self) -> int:
        return sum(self._city.specialists.values())

    @property
    def _professions(self) -> list[str]:
        return self._place.professions

    @cached_property
    def _land(self) -> Land:
        return self._place.nation.land(self._city, self._tiles)

    @cached_property
    def _fields(self) -> Fields:
        place = self._place
        return self._land.fields(place.tile_prices, place.ground, self._city.worked)

    def _richness(self, position: Position) -> tuple[int, Position]:
        """A rough order of tiles, for what-ifs that move one citizen and know of no aims."""
        output = self.tile_yield(position)
        return 2 * output.food + output.shield + sum(output), position


def _turns(missing: int, surplus: int) -> int | None:
    return max(1, divided_up(missing, surplus)) if surplus > 0 else None
