"""The single numbers that shape a game: those of its ruleset, and the server's settings.

Fields bear the names that Freeciv's own files use, and default to what the server assumes where a
file leaves them out.
"""

from collections.abc import Mapping
from typing import NamedTuple

import attrs

from freeciv_tms._pickles import defaults_for_old_pickles

_ON_BY_DEFAULT = frozenset({
    "ec_chat", "endspaceship", "fogofwar", "globalwarming", "homecaughtunits", "killcitizen",
    "killstack", "mgr_foodneeded", "naturalcitynames", "nuclearwinter", "savepalace",
    "separatepoles", "team_pooled_research", "trading_city", "trading_gold", "trading_tech",
    "turnblock", "unreachableprotects",
})  # fmt: skip


class Goods(NamedTuple):
    """What a trade route carries: the percentage of its value that each end receives."""

    from_pct: int = 100
    to_pct: int = 100


@defaults_for_old_pickles
@attrs.frozen(kw_only=True)
class Parameters:
    """A ruleset's figures that belong to no one terrain, building or unit."""

    min_city_center_food: int = 1
    min_city_center_shield: int = 1
    min_city_center_trade: int = 0
    init_city_radius_sq: int = 5
    init_vis_radius_sq: int = 5
    base_pollution: int = -20
    happy_cost: int = 2
    food_cost: int = 2
    granary_food_ini: tuple[int, ...] = (20,)
    granary_food_inc: int = 10
    gold_upkeep_style: str = "City"  # or "Mixed" or "Nation"
    output_granularity: int = 1

    add_to_size_limit: int = 9
    angry_citizens: bool = True
    celebrate_size_limit: int = 3
    changable_tax: bool = True
    forced_science: int = 0
    forced_luxury: int = 100
    forced_gold: int = 0
    nationality: bool = False
    during_revolution: str = "Anarchy"

    illness_on: bool = False
    illness_base_factor: int = 25
    illness_min_size: int = 3
    illness_trade_infection: int = 50
    illness_pollution_factor: int = 50

    trade_pct: Mapping[str, int] = attrs.field(factory=dict, hash=False)  # "National", "INIC"...
    min_trade_route_val: int = 0
    goods: Mapping[str, Goods] = attrs.field(factory=dict, hash=False)
    counters: Mapping[str, int] = attrs.field(factory=dict, hash=False)  # each one's checkpoint

    tech_cost_style: str = "Civ I|II"
    base_tech_cost: int = 20
    tech_leakage: str = "None"
    tech_upkeep_style: str = "None"
    tech_upkeep_divider: int = 2000

    radius_sq_city: int = 17  # of borders
    size_effect: int = 1
    move_fragments: int = 3
    igter_cost: int = 1
    ocean_reclaim_requirement: int = 101  # these four are percentages of the neighbouring tiles
    land_channel_requirement: int = 101
    thaw_requirement: int = 101
    freeze_requirement: int = 101

    tired_attack: bool = False  # less than a whole move weakens an attack
    low_firepower_badwallattacker: int = 1  # these four are what firepower is cut to
    low_firepower_pearl_harbour: int = 1
    low_firepower_combat_bonus: int = 1
    low_firepower_nonnat_bombard: int = 1


@defaults_for_old_pickles
@attrs.frozen(kw_only=True)
class Settings:
    """The server settings that bear on advice. Choices are in capitals, as in a save."""

    foodbox: int = 100
    shieldbox: int = 100
    sciencebox: int = 100
    aqueductloss: int = 0
    citymindist: int = 2
    notradesize: int = 0
    fulltradesize: int = 1
    rapturedelay: int = 1
    trademindist: int = 9
    tradeworldrelpct: int = 50
    trade_revenue_style: str = "CLASSIC"  # or "SIMPLE"
    borders: str = "ENABLED"  # or "DISABLED", "SEE_INSIDE", "EXPAND"
    happyborders: str = "NATIONAL"  # or "DISABLED", "ALLIED"
    revolentype: str = "RANDOM"
    revolen: int = 5
    techpenalty: int = 100
    techleak: int = 100
    endturn: int = 5000
    victories: str = "SPACERACE|ALLIED"  # those of the two and "CULTURE" that end the game
    fogofwar: bool = True
    killstack: bool = True
    restrictinfra: bool = False
    northlatitude: int = 1000
    southlatitude: int = -1000
    switches: frozenset[str] = _ON_BY_DEFAULT  # every boolean setting that is on, for requirements
