"""The players, cities and units in a save, as they really are. `_views` hides what is not known."""

import typing
from collections.abc import Sequence
from functools import cached_property

from freeciv_tms._memo import memoized
from freeciv_tms.game._files.sections import Record, Row
from freeciv_tms.game._grid import Position
from freeciv_tms.game._pieces import (
    Activity,
    City,
    ForeignCity,
    Player,
    Production,
    Rates,
    Spaceship,
    TradeRoute,
    Unit,
)
from freeciv_tms.game._ruleset.keywords import FUTURE_TECH
from freeciv_tms.game._saves.save import Save
from freeciv_tms.game._saves.saved_map import SavedMap

_ACTIVITIES: dict[str, Activity] = {
    **{activity: activity for activity in typing.get_args(Activity)},
    "pollution": "clean",
    "fallout": "clean",
}
# In 3.0, irrigating or mining without an extra to build changes the terrain.
_WITHOUT_TARGET: dict[Activity, Activity] = {"irrigate": "cultivate", "mine": "plant"}
_KEYPAD = {key: direction for direction, key in enumerate("78946123")}
_MAX_ROUTES = 20
_SHIP_STATES: dict[int, typing.Any] = {1: "started", 2: "launched", 3: "arrived"}
_SHIP_PARTS = (
    "structurals", "components", "modules", "fuel", "propulsion", "habitation", "life_support",
    "solar_panels",
)  # fmt: skip


class SavedPieces:
    """Reads each player's tables when they are first needed, and only once."""

    def __init__(self, save: Save, map: SavedMap) -> None:
        self._save = save
        self._map = map
        self._activities = [name.lower() for name in save.header.texts("activities_vector")]

    @memoized
    def table(self, player: int, name: str) -> dict[int, Row]:
        return self._save.players[player].table(name)

    def cities(self, player: int) -> dict[int, City]:
        """A player's cities by id."""
        cities = (self._city(player, row) for row in self.table(player, "c").values())
        return {city.id: city for city in sorted(cities, key=lambda city: city.id)}

    def units(self, player: int, at: set[Position] | None = None) -> dict[int, Unit]:
        """A player's units by id; all of them, or those at some positions."""
        units = {}
        for row in self.table(player, "u").values():
            if at is None or self._map.position(row) in at:
                if row.text("type_by_name") in self._save.ruleset.unit_types:
                    units[row.number("id")] = self._unit(player, row)
                else:
                    self._save.lacks("unit", [row.text("type_by_name")])
        return dict(sorted(units.items()))

    def remembered_cities(self, player: int) -> list[ForeignCity]:
        """The foreign cities as a player last saw them."""
        return [
            ForeignCity(
                id=row.number("id"),
                name=row.text("name"),
                owner=row.number("owner"),
                position=self._map.position(row),
                size=row.number("size"),
                occupied=row.flag("occupied"),
                walls=row.flag("walls"),
                buildings=self._buildings(row),
            )
            for row in self.table(player, "dc").values()
        ]

    def from_outside(self, city: int) -> ForeignCity:
        """A city as it looks now to another player."""
        owner, row = self.city_rows[city]
        position, kinds = self._map.position(row), self._save.ruleset.buildings
        showing = frozenset(
            name
            for name in self._buildings(row)
            if kinds[name].is_wonder or "VisibleByOthers" in kinds[name].flags
        )
        walls = self._save.ruleset.effects_of("Visible_Walls")
        return ForeignCity(
            id=city,
            name=row.text("name"),
            owner=owner,
            position=position,
            size=row.number("size"),
            occupied=bool(self.units(owner, {position})),
            walls=any(req.name in showing for effect in walls for req in effect.reqs),
            buildings=showing,
        )

    def spaceship(self, player: int) -> Spaceship | None:
        """A player's spaceship, if one has been begun."""
        section = self._save.players[player]
        stage = section.number("spaceship.state", 0)
        if stage not in _SHIP_STATES:
            return None
        return Spaceship(
            state=_SHIP_STATES[stage],
            launch_year=section.number("spaceship.launch_year") if stage > 1 else None,
            **{part: section.number(f"spaceship.{part}", 0) for part in _SHIP_PARTS},
        )

    @cached_property
    def city_rows(self) -> dict[int, tuple[int, Row]]:
        """Every city's owner and row, by its id."""
        return {
            row.number("id"): (player, row)
            for player in self._save.players
            for row in self.table(player, "c").values()
        }

    @cached_property
    def wonders(self) -> dict[str, int]:
        """The owner of each standing great wonder."""
        kinds = self._save.ruleset.buildings
        great = [n if n and kinds[n].genus == "GreatWonder" else None for n in self._save.buildings]
        owners = {
            name: owner
            for owner, row in self.city_rows.values()
            for name in self._save.named(row.text("improvements", ""), great)
        }
        return dict(sorted(owners.items()))

    @memoized
    def player(self, number: int) -> Player:
        save, section = self._save, self._save.players[number]
        research, is_ai = self._research(number), "ai" in section.texts("flags")
        government = section.text("government_name")
        if government not in save.ruleset.governments:
            raise section.fault(
                f"the ruleset {save.ruleset.name} has no government {government!r};"
                " give the game's own ruleset with --data-dir"
            )
        traits, shifts = (
            self._column(number, "trait", column, save.header.texts("trait_vector"))
            for column in ("val", "mod")
        )
        return Player(
            number=number,
            name=section.text("name"),
            nation=section.text("nation", ""),
            government=government,
            target_government=section.text("target_government_name", "") or None,
            revolution_finishes=section.number("revolution_finishes", -1),
            gold=section.number("gold"),
            rates=Rates(*(section.number(f"rates.{rate}") for rate in Rates._fields)),
            techs=save.named(research.text("done"), save.techs),
            future_techs=research.number("futuretech", 0),
            researching=self._tech(research.text("now_name", "")),
            research_goal=self._tech(research.text("goal_name", "")),
            bulbs=research.number("bulbs", 0),
            policies=self._column(number, "multiplier", "val", save.multipliers),
            ai_level=section.text("ai.level", "Hard") if is_ai else None,
            barbarian=section.text("ai.barb_type", "None") != "None",
            is_alive=section.flag("is_alive", True),
            team=section.number("team_no", number),
            style=section.text("style_by_name", ""),
            turns_alive=section.number("turns_alive", 0),
            history=section.number("history", 0),
            achievements=frozenset(
                row.text("name") for row in self.table(number, "achievement").values()
            ),
            lost_wonders=save.named(section.text("lost_wonders", ""), save.buildings),
            score=save.file.section(f"score{number}").number("total", 0),
            spaceship=self.spaceship(number),
            traits={name: value + shifts[name] for name, value in traits.items()},
            war_countdowns={
                other: turns
                for other, row in self.table(number, "ai").items()
                if (turns := row.number("countdown", -1)) != -1
            },
        )

    def _column(
        self, player: int, table: str, column: str, names: Sequence[str | None]
    ) -> dict[str, int]:
        rows = self.table(player, table).values() if names else ()
        return {name: row.number(column) for name, row in zip(names, rows, strict=False) if name}

    def _research(self, player: int) -> Record:
        section = self._save.players[player]
        pooled = self._save.setting("team_pooled_research").flag("value", True)
        number = section.number("team_no", player) if pooled else player
        if number not in self._researches:
            raise section.fault("the player's research is missing; copy or save the game again")
        return self._researches[number]

    @cached_property
    def _researches(self) -> dict[int, Row]:
        return {r.number("number"): r for r in self._save.file["research"].table("r").values()}

    def _tech(self, name: str) -> str | None:
        if name == "A_FUTURE":
            return FUTURE_TECH
        return name if name in self._save.ruleset.techs else None

    def _buildings(self, row: Row) -> frozenset[str]:
        return self._save.named(row.text("improvements", ""), self._save.buildings)

    def _city(self, owner: int, row: Row) -> City:
        id, position, size = row.number("id"), self._map.position(row), row.number("size")
        radius_sq = row.number("city_radius_sq", self._save.ruleset.parameters.init_city_radius_sq)
        if not 0 < size < 256 or not 0 <= radius_sq <= 26:
            raise row.fault(f"the city {row.text('name')} has an impossible size or radius")
        worklist = [
            self._production(row, f"wl_kind{n}", f"wl_value{n}")
            for n in range(min(row.number("wl_length", 0), len(row.cells)))
        ]
        return City(
            id=id,
            name=row.text("name"),
            owner=owner,
            position=position,
            size=size,
            worked=frozenset(self._map.worked.get(id, ())) - {position},
            specialists={
                name: count
                for n, name in enumerate(self._save.specialists)
                if name and (count := row.number(f"nspe{n}", 0))
            },
            buildings=self._buildings(row),
            food_stock=row.number("food_stock"),
            shield_stock=row.number("shield_stock"),
            production=self._production(row, "currently_building_kind", "currently_building_name"),
            worklist=tuple(item for item in worklist if item),
            radius_sq=radius_sq,
            trade_routes=tuple(filter(None, (self._route(row, n) for n in range(_MAX_ROUTES)))),
            nationalities={
                player: count
                for player in self._save.players
                if (count := row.number(f"citizen{player}", 0))
            },
            was_happy=row.flag("was_happy"),
            anarchy=row.number("anarchy", 0),
            rapture=row.number("rapture", 0),
            had_famine=row.flag("had_famine"),
            did_buy=row.flag("did_buy"),
            did_sell=row.flag("did_sell"),
            turn_founded=row.number("turn_founded", 0),
            turn_last_built=row.number("turn_last_built", 0),
            changed_from=self._production(row, "changed_from_kind", "changed_from_name"),
            before_change_shields=row.number("before_change_shields", 0),
            disbanded_shields=row.number("disbanded_shields", 0) + row.number("bought_shields", 0),
            caravan_shields=row.number("caravan_shields", 0),
            last_shield_surplus=row.number("last_turns_shield_surplus", 0),
            original_owner=row.number("original", owner),
            history=row.number("history", 0),
            counters=self._counters.get(id, {}),
        )

    def _production(self, row: Row, kind_key: str, name_key: str) -> Production | None:
        ruleset, name = self._save.ruleset, row.text(name_key, "")
        if row.text(kind_key, "") == "UnitType":
            return Production("unit", name) if name in ruleset.unit_types else None
        return Production("building", name) if name in ruleset.buildings else None

    def _route(self, row: Row, n: int) -> TradeRoute | None:
        partner = row.number(f"traderoute{n}", 0)
        if not partner or partner not in self.city_rows:
            return None
        owner, far_end = self.city_rows[partner]
        position = self._map.position(far_end)
        return TradeRoute(
            partner=partner,
            owner=owner,
            position=position,
            size=far_end.number("size"),
            continent=self._map.true_tiles([position])[position].continent,
            direction=row.text(f"route_direction{n}", "Bidirectional"),
            goods=row.text(f"route_good{n}", "") or None,
        )

    @cached_property
    def _counters(self) -> dict[int, dict[str, int]]:
        names = self._save.header.texts("city_counters_order_vector")
        section, counters = self._save.file.section("counters"), {}
        for n in range(len(self.city_rows) if names else 0):
            if values := section.numbers(f"c{n}"):
                counters[values[0]] = dict(zip(names, values[1:], strict=False))
        return counters

    def _unit(self, owner: int, row: Row) -> Unit:
        number, target = row.number("activity", 0), row.number("activity_tgt", -1)
        written = self._activities[number] if 0 <= number < len(self._activities) else "idle"
        activity = _ACTIVITIES.get(written, "idle")
        extra = self._save.extras[target] if 0 <= target < len(self._save.extras) else None
        carrier = row.number("transported_by", -1)
        return Unit(
            id=row.number("id"),
            type=row.text("type_by_name"),
            owner=owner,
            position=self._map.position(row),
            hp=row.number("hp"),
            veteran=max(row.number("veteran", 0), 0),
            home=row.number("homecity", 0) or None,
            moves_left=row.number("moves", 0),
            fuel=row.number("fuel", 0),
            activity=activity if extra else _WITHOUT_TARGET.get(activity, activity),
            activity_target=extra,
            activity_progress=row.number("activity_count", 0),
            transported_by=carrier if carrier > 0 else None,
            has_orders=row.number("orders_length", 0) > 0,
            destination=self._map.position(row, "goto_x", "goto_y") if row.flag("go") else None,
            automated=row.flag("ai") or row.flag("server_side_agent"),
            done_moving=row.flag("done_moving"),
            born=row.number("born", 0),
            facing=_KEYPAD.get(row.text("facing", "")),
        )
