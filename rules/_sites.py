"""City sites: Oz's Boolean scorer, and the plan to settle the site that suits each settler.

The scorer was posted for Civilization III. It looks at a site and the tiles that adjoin it; the
tables below say what its terrains and resources are called in Freeciv. Rivers there run between
tiles, so "adjacent to a river" is here a tile that has one.
"""

import attrs

from freeciv_tms.engine import ANY, Fact, Pack, Rule, absent, computed, count, total, when
from freeciv_tms.facts import (
    Adjoins,
    CandidateSite,
    EnemyNear,
    Extra,
    GoodTile,
    OnRiver,
    PlanTime,
    RawYield,
    Settle,
    SiteFor,
    SiteScore,
    Terrain,
    Tile,
    TileTerrain,
    Unit,
)
from freeciv_tms.rules._shapes import empire_plan

pack = Pack("sites")

MODIFIERS = {
    "Jungle": -4,
    "Swamp": -4,  # marsh
    "Tundra": -4,
    "Glacier": -4,  # no better than tundra
    "Desert": -3,
    "Mountains": -3,
    "Plains": -2,
    "Hills": -1,
}
BESIDE_A_RIVER = {"Plains": -1, "Desert": -1}  # a desert with a river is a flood plain

GOLD = {"Gold"}
LUXURIES = {"Furs", "Gems", "Ivory", "Silk", "Spice", "Wine"}
STRATEGIC = {"Coal", "Iron", "Oil"}


@attrs.frozen
class SiteTile(Fact):
    """{tile} counts towards the site {site}."""

    site: Tile
    tile: Tile


@attrs.frozen
class SiteHarvest(Fact):
    """The site {site} has a food value of {food} and a shield value of {shields}."""

    site: Tile
    food: int
    shields: int


@attrs.frozen
class SiteModifier(Fact):
    """For the {cause} at {tile}, the site {site} gets {points}."""

    site: Tile
    tile: Tile
    cause: str
    points: int


@computed
def terrain_points(terrain: str, rivers: int) -> int:
    """Forest, grassland and water neither add nor take."""
    points = MODIFIERS.get(terrain, 0)
    return BESIDE_A_RIVER.get(terrain, points) if rivers else points


@computed
def resource_points(resource: str) -> int:
    """A bonus resource has had its say in the food and shield values."""
    return 2 if resource in GOLD | STRATEGIC else 1 if resource in LUXURIES else 0


@pack.rule
def own_tile(site: Tile) -> Rule:
    """A site is judged by its own tile."""
    return when(CandidateSite(site)).then(SiteTile(site, site))


@pack.rule
def adjoining_tile(site: Tile, tile: Tile) -> Rule:
    """A site is judged by the tiles around it."""
    return when(CandidateSite(site), Adjoins(site, tile)).then(SiteTile(site, tile))


@pack.rule
def harvest(site: Tile, tile: Tile, food: int, shields: int) -> Rule:
    """The food and shields of {site} are summed, with one food more for each river grassland."""
    grown = total(food, SiteTile(site, tile), RawYield(tile, food, ANY, ANY))
    watered = count(Adjoins(site, tile), TileTerrain(tile, Terrain("Grassland")), OnRiver(tile))
    made = total(shields, SiteTile(site, tile), RawYield(tile, ANY, shields, ANY))
    return when(CandidateSite(site)).then(SiteHarvest(site, grown + watered, made))


@pack.rule
def poor_terrain(site: Tile, tile: Tile, terrain: Terrain, points: int) -> Rule:
    """{terrain} beside a city is unhealthy or barren."""
    return when(
        Adjoins(site, tile),
        TileTerrain(tile, terrain),
        points == terrain_points(terrain, count(OnRiver(tile))),
        points != 0,
    ).then(SiteModifier(site, tile, terrain, points))


@pack.rule
def commerce(site: Tile, tile: Tile, trade: int) -> Rule:
    """Each point of commerce adds one."""
    return when(SiteTile(site, tile), RawYield(tile, ANY, ANY, trade), trade > 0).then(
        SiteModifier(site, tile, "commerce", trade)
    )


@pack.rule
def riches(site: Tile, tile: Tile, resource: Extra, points: int) -> Rule:
    """Gold and strategic resources add two, and a luxury one."""
    return when(
        SiteTile(site, tile),
        GoodTile(tile, resource),
        points == resource_points(resource),
        points > 0,
    ).then(SiteModifier(site, tile, resource, points))


@pack.rule
def riverside(site: Tile) -> Rule:
    """A city on a river grows more easily."""
    return when(CandidateSite(site), OnRiver(site)).then(SiteModifier(site, site, "river", 2))


@pack.rule
def score(site: Tile, food: int, shields: int, points: int) -> Rule:
    """With {food} food to {shields} shields, {site} is kept: both are added to its modifiers."""
    modifiers = total(points, SiteModifier(site, ANY, ANY, points))
    return when(SiteHarvest(site, food, shields), 2 * food >= 3 * shields).then(
        SiteScore(site, "forum", food + shields + modifiers)
    )


@pack.rule
def settle(unit: Unit, site: Tile, score: int, turns: int) -> Rule:
    """Of the sites left to it, {site} is the best for unit {unit} (rated {score})."""
    action = Settle(unit, site)
    return when(SiteFor(unit, site, score, turns), absent(EnemyNear(site, ANY, ANY))).then(
        *empire_plan(action, "expansion", 6), PlanTime(action, turns)
    )
