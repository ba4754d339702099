"""Freeciv's own words, which the readers of a ruleset and its evaluators must spell alike."""

from freeciv_tms.game._pieces import Activity

FUTURE_TECH = "Future Tech"
"""What is researched once all else is known. No ruleset lists it."""

TILE_KINDS = (
    "Terrain", "Extra", "TerrainFlag", "TerrainClass", "TerrainAlter", "ExtraFlag", "RoadFlag",
    "BaseFlag", "CityTile", "MaxUnitsOnTile", "MinLatitude", "MaxLatitude",
)  # fmt: skip
"""The kinds of requirement that ask about a tile."""

EXTRA_KINDS = ("Extra", "ExtraFlag", "RoadFlag")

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

TILE_ACTIONS = {"Found City"}.union(*(actions for _, actions in WORK_REQUIREMENTS.values()))


_BY_AIM: dict[tuple[str, int, int | None], str] = {
    ("city", 0, 1): """Establish Embassy, Establish Embassy Stay, Investigate City,
        Investigate City Spend Unit, Poison City, Poison City Escape, Steal Gold, Steal Gold Escape,
        Sabotage City, Sabotage City Escape, Targeted Sabotage City, Targeted Sabotage City Escape,
        Sabotage City Production, Sabotage City Production Escape, Steal Tech,
        Steal Tech Escape Expected, Targeted Steal Tech, Targeted Steal Tech Escape Expected,
        Incite City, Incite City Escape, Establish Trade Route, Enter Marketplace, Help Wonder,
        Join City, Steal Maps, Steal Maps Escape, Suitcase Nuke, Suitcase Nuke Escape, Destroy City,
        Recycle Unit, Disband Unit Recover, Spread Plague, Spy Escape""",
    ("city", 0, 0): "Home City, Upgrade Unit",
    ("city", 1, 1): "Conquer City, Nuke City, Surgical Strike Building, Surgical Strike Production",
    ("city", 1, None): "Airlift Unit",
    ("unit", 0, 1): """Bribe Unit, Sabotage Unit, Sabotage Unit Escape, Expel Unit, Heal Unit,
        User Action""",
    ("unit", 0, 0): """Transport Board, Transport Alight, Transport Deboard, Transport Load,
        Transport Unload""",
    ("unit", 1, 1): "Transport Embark",
    ("stack", 1, 1): """Attack, Suicide Attack, Capture Units, Bombard, Bombard Lethal, Nuke Units,
        Spy Attack, Wipe Units, Collect Ransom""",
    ("tile", 0, 0): """Found City, Explode Nuclear, Cultivate, Plant, Transform Terrain, Build Road,
        Build Irrigation, Build Mine, Build Base, Pillage, Clean, Clean Pollution, Clean Fallout""",
    ("tile", 1, 1): """Transport Disembark, Conquer Extras, Enter Hut, Frighten Hut, Unit Move,
        Teleport""",
    ("tile", 1, None): """Paradrop Unit, Paradrop Unit Conquer, Paradrop Unit Frighten,
        Paradrop Unit Frighten Conquer, Paradrop Unit Enter, Paradrop Unit Enter Conquer,
        Teleport Conquer, Teleport Frighten, Teleport Frighten Conquer, Teleport Enter,
        Teleport Enter Conquer""",
    ("self", 0, 0): "Disband Unit, Unit Make Homeless, Convert Unit, Fortify",
}
AIMS = {name.strip(): aim for aim, names in _BY_AIM.items() for name in names.split(",")}
"""Each action's kind of target, and its least and greatest range, unless a ruleset sets them."""


def base_name(action: str) -> str:
    """The name without the number that tells copies apart, as in "Conquer City 2"."""
    return action.rstrip("1234").rstrip(" _")
