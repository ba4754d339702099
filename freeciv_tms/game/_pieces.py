"""Players, cities and units, each holding only what is stored or sent, never what is computed.

They refer to one another by number, and to the ruleset by rule name.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import attrs

from freeciv_tms._pickles import defaults_for_old_pickles
from freeciv_tms.game._grid import Position

Relation = Literal["War", "Cease-fire", "Armistice", "Peace", "Alliance", "Team", "Never met"]

Activity = Literal[
    "idle", "sentry", "fortifying", "fortified", "goto", "explore", "convert", "pillage",
    "irrigate", "mine", "road", "base", "clean", "cultivate", "plant", "transform",
]  # fmt: skip


class Rates(NamedTuple):
    """How trade is divided, in percent."""

    tax: int = 40
    luxury: int = 0
    science: int = 60


class Production(NamedTuple):
    """Something that a city can build."""

    kind: Literal["building", "unit"]
    name: str


@attrs.frozen(kw_only=True)
class TradeRoute:
    """A route, with what is known of the far end on which its value depends.

    A partner that was never seen has the size 0 and the owner -1, and the place of this end.
    """

    partner: int  # a city
    owner: int
    position: Position
    size: int
    continent: int = 0
    direction: str = "Bidirectional"  # or "From" or "To"
    goods: str | None = None
    value: int | None = None  # as a server tells it; from a save, only of a foreign partner


@defaults_for_old_pickles
@attrs.frozen(repr=False, kw_only=True)
class City:
    """One of the player's own cities."""

    id: int
    name: str
    owner: int
    position: Position
    size: int = 1
    worked: frozenset[Position] = frozenset()  # without the centre, which is worked for free
    specialists: Mapping[str, int] = attrs.field(factory=dict, hash=False)  # no zeros
    buildings: frozenset[str] = frozenset()  # wonders and obsolete buildings too
    food_stock: int = 0
    shield_stock: int = 0
    production: Production | None = None
    worklist: tuple[Production, ...] = ()
    radius_sq: int = 5
    trade_routes: tuple[TradeRoute, ...] = ()
    nationalities: Mapping[int, int] = attrs.field(factory=dict, hash=False)  # citizens by player
    was_happy: bool = False
    anarchy: int = 0  # turns of disorder
    rapture: int = 0  # turns of celebration
    had_famine: bool = False
    did_buy: bool = False
    did_sell: bool = False
    turn_founded: int = 0
    turn_last_built: int = 0
    changed_from: Production | None = None  # what it was building when the turn began
    before_change_shields: int = 0
    disbanded_shields: int = 0  # gained this turn from units or for gold; no change loses these
    caravan_shields: int = 0  # gained this turn from caravans
    last_shield_surplus: int | None = None  # when the last turn ended; if None, the present one
    original_owner: int | None = None
    history: int = 0  # culture gathered so far
    counters: Mapping[str, int] = attrs.field(factory=dict, hash=False)

    def __repr__(self) -> str:
        making = f", building {self.production.name}" if self.production else ""
        return f"<City {self.name} #{self.id} at {self.position}, size {self.size}{making}>"


@attrs.frozen(repr=False, kw_only=True)
class ForeignCity:
    """Another player's city, as it was last seen."""

    id: int
    name: str
    owner: int
    position: Position
    size: int = 1
    occupied: bool = False
    walls: bool = False
    buildings: frozenset[str] = frozenset()  # those that show from outside

    def __repr__(self) -> str:
        return f"<ForeignCity {self.name} #{self.id} at {self.position}, size {self.size}>"


@defaults_for_old_pickles
@attrs.frozen(repr=False, kw_only=True)
class Unit:
    """A unit. Of a foreign one, the home, moves, fuel, progress, orders and facing are unknown."""

    id: int
    type: str
    owner: int
    position: Position
    hp: int = 10
    veteran: int = 0
    home: int | None = None  # a city
    moves_left: int = 0  # in move fragments
    fuel: int = 0
    activity: Activity = "idle"
    activity_target: str | None = None  # an extra
    activity_progress: int = 0  # in tenths of a worker's turn
    transported_by: int | None = None
    has_orders: bool = False
    destination: Position | None = None
    automated: bool = False  # the server explores or works with it
    done_moving: bool = False
    born: int | None = None  # a turn
    facing: int | None = None  # the `Grid.direction` of its last step; any, before its first

    def __repr__(self) -> str:
        doing = "" if self.activity == "idle" else f", {self.activity}"
        return f"<Unit {self.type} #{self.id} at {self.position}{doing}>"


@attrs.frozen(kw_only=True)
class Spaceship:
    """A spaceship: the parts that have been built, and what those that are placed have become."""

    state: Literal["started", "launched", "arrived"] = "started"
    structurals: int = 0
    components: int = 0
    modules: int = 0
    fuel: int = 0
    propulsion: int = 0
    habitation: int = 0
    life_support: int = 0
    solar_panels: int = 0
    launch_year: int | None = None
    success_pct: int | None = None  # these two as a server told them; a save does not
    travel_years: int | None = None


@defaults_for_old_pickles
@attrs.frozen(repr=False, kw_only=True)
class Player:
    """The player whose view a game is."""

    number: int
    name: str
    nation: str = ""
    government: str
    target_government: str | None = None
    revolution_finishes: int = -1  # a turn
    gold: int = 0
    rates: Rates = attrs.Factory(Rates)
    techs: frozenset[str] = frozenset()
    future_techs: int = 0
    researching: str | None = None
    research_goal: str | None = None
    bulbs: int = 0  # gathered towards `researching`; negative when upkeep has taken more
    # These two as a server told them, if one did. Ask the game for `bulbs_to` and `tech_upkeep`.
    tech_costs: Mapping[str, int] = attrs.field(factory=dict, hash=False)
    tech_upkeep: int | None = None
    policies: Mapping[str, int] = attrs.field(factory=dict, hash=False)  # by multiplier
    ai_level: str | None = None  # None for a human
    barbarian: bool = False
    is_alive: bool = True
    team: int | None = None
    style: str = ""
    turns_alive: int = 0
    history: int = 0
    achievements: frozenset[str] = frozenset()
    lost_wonders: frozenset[str] = frozenset()
    score: int = 0
    spaceship: Spaceship | None = None
    # An AI's own mind, which only a save tells: its traits, and the turns until each planned war.
    traits: Mapping[str, int] = attrs.field(factory=dict, hash=False)
    war_countdowns: Mapping[int, int] = attrs.field(factory=dict, hash=False)

    def __repr__(self) -> str:
        return f"<Player {self.number}: {self.name} ({self.nation}), {self.government}>"


@defaults_for_old_pickles
@attrs.frozen(repr=False, kw_only=True)
class Rival:
    """Another player. What takes contact or an embassy to learn is None without it."""

    number: int
    name: str
    nation: str = ""
    relation: Relation = "Never met"
    turns_left: int = 0  # of a cease-fire or an armistice
    contact_turns_left: int = 0
    has_reason_to_cancel: bool = False  # we gave them one
    embassy: bool = False  # ours, with them
    gives_vision: bool = False  # to us
    is_alive: bool = True
    is_ai: bool = True
    barbarian: bool = False
    team: int | None = None
    attitude: int | None = None  # an AI's love for us, from -1000 to 1000
    attitudes: Mapping[int, int] = attrs.field(factory=dict, hash=False)  # and for every player
    government: str | None = None
    gold: int | None = None
    score: int | None = None
    techs: frozenset[str] | None = None
    relations: Mapping[int, Relation] = attrs.field(factory=dict, hash=False)  # with third parties
    spaceship: Spaceship | None = None

    def __repr__(self) -> str:
        return f"<Rival {self.number}: {self.name} ({self.nation}), {self.relation}>"
