"""Freeciv's own words, which the readers of a ruleset and its evaluators must spell alike."""

from freeciv_tms.game._pieces import Activity

TILE_KINDS = (
    "Terrain", "Extra", "TerrainFlag", "TerrainClass", "TerrainAlter", "ExtraFlag", "RoadFlag",
    "BaseFlag", "CityTile", "MaxUnitsOnTile", "MinLatitude", "MaxLatitude",
)  # fmt: skip
"""The kinds of requirement that ask about a tile."""

KINDS = (
    "None", "Tech", "TechFlag", "MinTechs", "Gov", "Style", "Achievement", "AI", "Nation",
    "NationGroup", "DiplRel", "DiplRelTile", "MinCities", "MinYear", "Topology", "Wrap",
    "ServerSetting", "Building", "BuildingFlag", "BuildingGenus", "MinSize", "MinCulture",
    "MinForeignPct", "Nationality", "CityStatus", "Counter", "Good", "Age", "OutputType",
    "Specialist", "Action", "UnitType", "UnitFlag", "UnitClass", "UnitClassFlag", "UnitState",
    "Activity", "MinVeteran", "MinMoveFrags", "MinHitPoints",
    *TILE_KINDS,
)  # fmt: skip
"""Every kind of requirement that can be judged."""

# For each activity: the effect that permits it in 3.0, if any, and its actions from 3.1 on.
WORK_REQUIREMENTS: dict[Activity, tuple[str | None, tuple[str, ...]]] = {
    "irrigate": ("Irrig_Possible", ("Build Irrigation",)),
    "mine": ("Mining_Possible", ("Build Mine",)),
    "road": (None, ("Build Road",)),
    "base": (None, ("Build Base",)),
    "clean": (None, ("Clean", "Clean Pollution", "Clean Fallout")),
    "cultivate": ("Irrig_TF_Possible", ("Cultivate",)),
    "plant": ("Mining_TF_Possible", ("Plant",)),
    "transform": ("Transform_Possible", ("Transform Terrain",)),
}

ACTIONS = frozenset({"Found City"}.union(*(actions for _, actions in WORK_REQUIREMENTS.values())))
