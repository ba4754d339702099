"""Between numbers and names, for one ruleset on one server."""

import collections
import functools
from collections.abc import Iterable

from freeciv_tms.client._layouts import SIZES
from freeciv_tms.client._numbers import ENUMERATIONS, enumeration
from freeciv_tms.client._state import State
from freeciv_tms.game import FUTURE_TECH, Production, Requirement

SHARED_SETS = 512  # of extras or buildings: many tiles and cities have the same
PRODUCTION_KINDS = {"building": 3, "unit": 6}  # their numbers as kinds of requirement

# Where the values of a kind of requirement are named. Those of other kinds are plain numbers.
VALUES = {
    "Tech": "tech", "TechFlag": "tech_flag", "Gov": "government", "AI": "skill",
    "Building": "building", "Site": "building", "BuildingGenus": "genus",
    "BuildingFlag": "building_flag", "Specialist": "specialist", "OutputType": "output",
    "Terrain": "terrain", "TerrainClass": "terrain_class", "TerrainFlag": "terrain_flag",
    "TerrainAlter": "alteration", "CityTile": "city_tile", "CityStatus": "city_status",
    "Extra": "extra", "ExtraFlag": "extra_flag", "BaseFlag": "base_flag", "RoadFlag": "road_flag",
    "Good": "good", "Counter": "counter", "Style": "style", "Nation": "nation",
    "Nationality": "nation", "OriginalOwner": "nation", "NationGroup": "nation_group",
    "Achievement": "achievement", "Action": "action", "UnitType": "unit_type",
    "UnitFlag": "unit_flag", "UnitState": "unit_state", "UnitClass": "unit_class",
    "UnitClassFlag": "class_flag", "Activity": "activity", "Topology": "topology", "Wrap": "wrap",
    "ServerSetting": "setting", "PlayerFlag": "player_flag", "PlayerState": "player_state",
    **{f"DiplRel{of}": "relation" for of in ("", "Tile", "TileOther", "UnitAny", "UnitAnyOther")},
}  # fmt: skip
# Before 3.2 the range of one tile was called "Local".
ABOUT_TILES = {
    "Terrain", "TerrainClass", "TerrainFlag", "TerrainAlter", "CityTile", "MaxUnitsOnTile",
    "Extra", "ExtraFlag", "BaseFlag", "RoadFlag",
}  # fmt: skip


class Codebook:
    """The names of each kind of thing by number: built-in ones, and those the ruleset defines."""

    def __init__(self, state: State, minor: int) -> None:
        self.minor = minor
        self.future_tech = SIZES["TECHS"][minor] + 1
        self.names: dict[str, dict[int, str]] = collections.defaultdict(dict)
        for kind in ENUMERATIONS:
            self.names[kind].update(enumerate(enumeration(kind, minor)))
        for kind, packets in state.rules.items():
            for place, packet in enumerate(packets):
                if packet.get("name") and not packet.get("removed"):
                    self.names[kind][packet.get("id", place)] = rule_name(packet["name"])
        for groups in state.rules["nation_groups"]:
            self.names["nation_group"].update(enumerate(map(rule_name, groups["names"])))
        for setting in state.latest["setting_name"].values():
            self.names["setting"][setting["id"]] = setting["name"]
        self._numbers = {
            kind: {name: number for number, name in names.items()}
            for kind, names in self.names.items()
        }
        self.members = functools.lru_cache(SHARED_SETS)(self._members)

    def number(self, kind: str, name: str) -> int | None:
        return self._numbers.get(kind, {}).get(name)

    def subject(self, number: int) -> str | None:
        """What is researched under this number, if anything is."""
        return FUTURE_TECH if number == self.future_tech else self.names["tech"].get(number)

    def _members(self, kind: str, bits: int) -> frozenset[str]:
        """The names of the set bits."""
        return frozenset(name for n, name in self.names[kind].items() if bits >> n & 1)

    def production(self, kind: int, number: int) -> Production | None:
        if kind == PRODUCTION_KINDS["building"]:
            return Production("building", self.names["building"][number])
        if kind == PRODUCTION_KINDS["unit"]:
            return Production("unit", self.names["unit_type"][number])
        return None

    def requirements(self, rows: Iterable[tuple[int, ...]]) -> tuple[Requirement, ...]:
        return tuple(self._requirement(*row[:5]) for row in rows)

    def _requirement(
        self, kind: int, value: int, range: int, survives: int, present: int
    ) -> Requirement:
        subject, reach = self.names["requirement"][kind], self.names["range"][range]
        if subject in ("Topology", "Wrap"):  # sent as a flag's bit
            value = value.bit_length() - 1
        if reach == "Local" and subject in ABOUT_TILES and self.minor < 2:
            reach = "Tile"
        name = self.names[VALUES.get(subject, "")].get(value, str(value))
        return Requirement(subject, name, reach, bool(present), bool(survives))


def rule_name(name: str) -> str:
    """A name without the qualifier that only translators need, as in "?unit:Workers"."""
    return name.partition(":")[2] if name.startswith("?") and ":" in name else name
