"""Rulesets, saves, map geometry and one player's view of a game. Knows nothing of logic."""

from freeciv_tms._errors import ReadError
from freeciv_tms.game._errors import NotFound
from freeciv_tms.game._game import Game
from freeciv_tms.game._grid import Grid, Position
from freeciv_tms.game._map import Map, Tile
from freeciv_tms.game._pieces import (
    City,
    ForeignCity,
    Player,
    Production,
    Rates,
    Rival,
    Spaceship,
    TradeRoute,
    Unit,
)
from freeciv_tms.game._queries.work import Work
from freeciv_tms.game._ruleset.catalogue import load_ruleset
from freeciv_tms.game._ruleset.keywords import FUTURE_TECH
from freeciv_tms.game._ruleset.parameters import Goods, Parameters, Settings
from freeciv_tms.game._ruleset.ruleset import (
    ActionTarget,
    Building,
    CombatBonus,
    Effect,
    Enabler,
    Extra,
    Government,
    Multiplier,
    Requirement,
    Road,
    Ruleset,
    Specialist,
    Tech,
    Terrain,
    UnitType,
    VeteranLevel,
    Yields,
)
from freeciv_tms.game._saves.loading import load_game, load_games

__all__ = [
    "FUTURE_TECH",
    "ActionTarget",
    "Building",
    "City",
    "CombatBonus",
    "Effect",
    "Enabler",
    "Extra",
    "ForeignCity",
    "Game",
    "Goods",
    "Government",
    "Grid",
    "Map",
    "Multiplier",
    "NotFound",
    "Parameters",
    "Player",
    "Position",
    "Production",
    "Rates",
    "ReadError",
    "Requirement",
    "Rival",
    "Road",
    "Ruleset",
    "Settings",
    "Spaceship",
    "Specialist",
    "Tech",
    "Terrain",
    "Tile",
    "TradeRoute",
    "Unit",
    "UnitType",
    "VeteranLevel",
    "Work",
    "Yields",
    "load_game",
    "load_games",
    "load_ruleset",
]  # fmt: skip
