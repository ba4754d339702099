"""A city's circumstances: all that decides its figures, but for where its citizens work.

This is where the ruleset's effects become the plain numbers of a `Ledger`. What-ifs that only move
citizens or change a field keep the same circumstances, and so cost almost nothing.
"""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property, lru_cache

from freeciv_tms.economy._army import Army, is_hostile
from freeciv_tms.economy._effects import Subject, Sums
from freeciv_tms.economy._ledger import Account, Ledger, Route
from freeciv_tms.economy._moods import MoodInputs
from freeciv_tms.economy._nation import Nation
from freeciv_tms.economy._optimum import Job, shared_job
from freeciv_tms.economy._outputs import Outputs, percent, total
from freeciv_tms.economy._tiles import Ground, survey
from freeciv_tms.economy._waste import accounts, small_town_loss
from freeciv_tms.game import Building, City, Position, Ruleset, Tile, TradeRoute


class Circumstances:
    def __init__(self, nation: Nation, city: City, army: Army, centre: Tile) -> None:
        self.nation, self.city, self.army, self.centre = nation, city, army, centre
        self.game = game = nation.game
        self.rules = game.ruleset.parameters
        self.bits = nation.judge(city)
        self.was_celebrating = city.was_happy and city.size >= self.rules.celebrate_size_limit
        tile_bits = self.bits & nation.effects.tile_mask
        self._survey = survey(nation.effects, tile_bits, self.was_celebrating)
        self.centre_yield, _, centre_bits = self.ground(city.position, centre)
        self.effects = nation.effects.city_sums(self.bits | centre_bits)

    def ground(self, position: Position, tile: Tile) -> Ground:
        index, centre = self.nation.index, position == self.city.position
        around = index.looks_around and self._judge("surroundings", position, tile)
        key = (tile.terrain, tile.extras, centre, around)
        ground = self._survey.known.get(key)
        if ground is None:
            bits = around | self._judge("tile", position, tile)
            ground = self._survey.known[key] = self._survey.price(tile, bits, centre=centre)
        return ground

    @property
    def tile_prices(self) -> Hashable:
        """It is equal for circumstances in which each tile of the city yields the same."""
        return self if self.nation.index.looks_around else self._survey

    def _judge(self, subject: Subject, position: Position, tile: Tile) -> int:
        return self.nation.index.judge_tile(subject, self.game, self.city, position, tile)

    def gathered(
        self,
        worked: Iterable[Position],
        specialists: Mapping[str, int],
        tiles: Mapping[Position, Tile],
    ) -> Outputs:
        """What the citizens bring in, before any bonus or loss. `tiles` stand in for the map's."""
        known, amounts = self.game.map.tiles, [self.centre_yield]
        for position in worked:
            if tile := tiles.get(position) or known.get(position):
                amounts.append(self.ground(position, tile).yields)
        for name, count in specialists.items():
            amounts += [self.effects.specialist(name)] * count
        return total(amounts)

    @cached_property
    def professions(self) -> list[str]:
        """The kinds of specialist on offer. The ruleset's first is always one."""
        return self.nation.index.professions(self.game, self.city, self.nation.bits | self.bits)

    @cached_property
    def desks(self) -> tuple[Job, ...]:
        """A job for each of the professions."""
        staff, size = self.effects.specialist, self.city.size
        return tuple([shared_job(staff(name), size, True) for name in self.professions])

    @cached_property
    def ledger(self) -> Ledger:
        effects, city, game = self.effects, self.city, self.game
        tithes, smoke, dirt = _side_effects(effects)
        moods = _mood_inputs(
            effects,
            game.ruleset,
            len(game.cities),
            city.size,
            self.enemy_citizens,
            self.army.martial_law(effects),
            self.army.war_weariness(game, effects),
        )
        routes = tuple(map(self._route, city.trade_routes))
        refuse = city.size * dirt // 100 + self.rules.base_pollution
        return Ledger(self._accounts(), routes, tithes, self.nation.rates, moods, smoke, refuse)

    # Upkeep

    def building_upkeep(self, building: Building) -> int:
        if building.upkeep == 0 or building.is_wonder:
            return 0
        free_up_to = self.effects.about(self.game, "Upkeep_Free", building=building.name)
        return building.upkeep if building.upkeep > free_up_to else 0

    @cached_property
    def bills(self) -> tuple[Outputs, int]:
        """What the city pays each turn, and the gold that the treasury pays on its behalf."""
        kinds = self.game.ruleset.buildings
        units = self.army.upkeep(self.game, self.effects)
        buildings = sum([self.building_upkeep(kinds[name]) for name in self.city.buildings])
        buildings = max(0, buildings - self.effects("Impr_Upkeep_Reduction"))
        style = self.rules.gold_upkeep_style
        local = buildings * (style != "Nation") + units.gold * (style == "City")
        food = units.food + self.city.size * self.rules.food_cost
        usage = Outputs(food, units.shield, units.trade, local, units.luxury, units.science)
        return usage, buildings + units.gold - local

    # Waste

    @property
    def distance_to_seat(self) -> int | None:
        """To the nearest centre of government other than this city."""
        return self.nation.distance_to_seat(self.city.position)

    def _accounts(self) -> tuple[Account, ...]:
        grid, settings = self.game.map.grid, self.game.settings
        return accounts(
            self.effects,
            0 if self.effects("Gov_Center") > 0 else self.distance_to_seat,
            max(grid.width, grid.height),
            small_town_loss(self.city.size, settings.notradesize, settings.fulltradesize),
            self.bills[0],
        )

    # Trade routes

    def _route(self, route: TradeRoute) -> Route:
        game = self.game
        bonus = 100 + self.effects("Trade_Route_Pct") + self.effects("Traderoute_Pct")
        if route.value is not None and not self._knows_partner(route):
            return Route(0, 0, 0, 0, route.value, bonus)
        worth, kind_percent, share, least = game._route_terms(self.city, route)
        per_trade = 0
        if game.settings.trade_revenue_style == "SIMPLE":
            # A foreign city's trade is not known. It is taken to equal ours, and `gaps` says so.
            worth, per_trade = 3 * 4, 2 * 3
            if partner := game.cities.get(route.partner):
                far = of_city(self.nation, partner)
                theirs = far.gathered(partner.worked, partner.specialists, {}).trade
                worth, per_trade = 3 * (theirs + 4), 3
        return Route(worth, per_trade, kind_percent, share, least, bonus)

    def _knows_partner(self, route: TradeRoute) -> bool:
        """Whether what we know of the far end accounts for the value that the server told."""
        game = self.game
        if route.partner in game.cities:
            return True
        if game.settings.trade_revenue_style == "SIMPLE" or not route.size:
            return False
        return (
            game._route_terms(game.cities.get(self.city.id, self.city), route).value == route.value
        )

    # Mood

    @property
    def enemy_citizens(self) -> int:
        citizens = self.city.nationalities if self.rules.nationality else {}
        return sum([count for player, count in citizens.items() if is_hostile(self.game, player)])


@lru_cache(maxsize=1 << 10)
def _side_effects(effects: Sums) -> tuple[int, int, int]:
    """The gold of tithes, and the percent of shields and of citizens that pollute."""
    tithed = effects("Happiness_To_Gold") > 0
    dirt = percent(100 + effects("Pollu_Pop_Pct"), 100 + effects("Pollu_Pop_Pct_2"))
    tithes = effects("Make_Content") + effects("Force_Content") if tithed else 0
    return tithes, max(0, 100 + effects("Pollu_Prod_Pct")), max(0, dirt)


@lru_cache(maxsize=1 << 11)
def _mood_inputs(
    effects: Sums,
    ruleset: Ruleset,
    cities: int,
    size: int,
    enemy_citizens: int,
    martial_law: int,
    war_weariness: int,
) -> MoodInputs:
    content = _born_content(effects, cities)
    return MoodInputs(
        size=size,
        born_content=content if ruleset.parameters.angry_citizens else max(0, content),
        happy_cost=ruleset.parameters.happy_cost,
        make_content=effects("Make_Content"),
        enemy_citizens=enemy_citizens * effects("Enemy_Citizen_Unhappy_Pct") // 100,
        martial_law=martial_law,
        war_weariness=war_weariness,
        make_happy=effects("Make_Happy"),
        force_content=effects("Force_Content"),
        no_unhappy=effects("No_Unhappy") > 0,
    )


def _born_content(effects: Sums, cities: int) -> int:
    """One fewer once the empire outgrows its government, and one fewer at each further step."""
    content = effects("City_Unhappy_Size")
    base, step = effects("Empire_Size_Base"), effects("Empire_Size_Step")
    beyond = cities - base
    if base + step > 0 and beyond > 0:
        content -= 1 + (int((beyond - 1) / step) if step else 0)
    return content


def of_city(nation: Nation, city: City) -> Circumstances:
    return Circumstances(nation, city, nation.army(city), nation.game.map.tiles[city.position])
