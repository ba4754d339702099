"""One spelling for each name in a ruleset, whose files may write it in any case."""

from collections.abc import Iterable

from freeciv_tms.game._files.sections import Record, Section
from freeciv_tms.game._ruleset.keywords import EXTRA_KINDS, KINDS, TILE_KINDS
from freeciv_tms.game._ruleset.ruleset import Requirement, Requirements

# The words that Freeciv itself defines and that code may look for. Any other word keeps the
# spelling in which it is first met.
_WORDS = {
    "kind": KINDS,
    "range": (
        "Local", "Tile", "CAdjacent", "Adjacent", "City", "TradeRoute", "Continent", "Player",
        "Team", "Alliance", "World",
    ),
    "flag": (
        "Settlers", "Cities", "NonMil", "NoBuild", "NoHome", "Fanatic", "FieldUnit", "Shield2Gold",
        "Unique", "Gold", "NoCities", "CanHaveRiver", "Frozen", "NativeTile", "AlwaysOnCityCenter",
        "AutoOnCityCenter", "River", "Bridge", "TerrChangeRemoves", "NoAggressive",
        "RequiresBridge", "PreventsOtherRoads", "Partial_Invis", "FerryBoat", "Unreachable",
        "AttackNonNative", "Only_Native_Attack", "NeverProtects", "BuildAnywhere", "GameLoss",
        "NoStackDeath", "TerrainDefense", "NaturalDefense", "CanFortify", "Cant_Fortify",
        "CityBuster", "BadWallAttacker", "BadCityDefender", "NonNatBombardTgt", "VisibleByOthers",
    ),
    "word": (
        "Irrigation", "Mine", "Road", "Base", "Resource", "Hut", "Pollution", "Fallout", "Pillage",
        "Clean", "CleanPollution", "CleanFallout", "Improvement", "GreatWonder", "SmallWonder",
        "Special", "Convert", "Oceanic", "None", "Never", "Cardinal", "Relaxed", "FastAlways",
        "City", "Mixed", "Nation", "DefenseMultiplier", "DefenseMultiplierPct", "DefenseDivider",
        "DefenseDividerPct", "CityDefensePct", "LowFirepower", "Firepower1",
    ),
}  # fmt: skip
_NAMED_KINDS = {
    "Tech",
    "Gov",
    "Building",
    "Extra",
    "Terrain",
    "UnitType",
    "UnitClass",
    "Specialist",
}


def rule_name(record: Record) -> str:
    """What other files call the thing: its `rule_name`, else its name less a `?qualifier:`."""
    name = record.text("rule_name", "") or record.text("name")
    return name.partition(":")[2] if name.startswith("?") and ":" in name else name


class Spelling:
    """The names met so far, by category: a kind of requirement, "flag" or "word"."""

    def __init__(self, version: tuple[int, int]) -> None:
        self._version = version
        self._known = {
            (category, word.lower()): word for category, words in _WORDS.items() for word in words
        }

    def of(self, category: str, name: str) -> str:
        """The name as it was first spelled."""
        return self._known.setdefault((category, name.lower()), name)

    def all(self, category: str, names: Iterable[str]) -> frozenset[str]:
        """Each of the names as it was first spelled."""
        return frozenset(self.of(category, name) for name in names)

    def define(self, category: str, sections: Iterable[Section]) -> dict[str, Section]:
        """The sections by rule name, which from now on is the spelling of that name."""
        return {self.of(category, rule_name(section)): section for section in sections}

    def reference(self, section: Section, key: str, category: str) -> str | None:
        """The thing that a key names, if it names any."""
        name = section.text(key, "None")
        return None if name.lower() in ("none", "") else self.of(category, name)

    def reqs(self, section: Section, key: str = "reqs") -> Requirements:
        """A table of requirements."""
        return tuple(self._requirement(row) for row in section.table(key).values())

    def _requirement(self, row: Record) -> Requirement:
        kind, name = self.of("kind", row.text("type")), row.text("name")
        range = self.of("range", row.text("range"))
        if kind == "Tech" and name.lower() == "none":  # which everybody knows
            kind = "None"
        elif kind in _NAMED_KINDS:
            name = self.of(kind, name)
        elif kind.endswith("Flag"):
            name = self.of("flag", name)
        elif kind == "DiplRel":
            name = name.capitalize().replace("casus belli", "Casus Belli")
        elif kind == "OutputType":
            name = name.lower()
        # From 3.2 on, a "Local" extra is the one that is being worked on.
        in_hand = kind in EXTRA_KINDS and self._version >= (3, 2)
        if kind in TILE_KINDS and range == "Local" and not in_hand:
            range = "Tile"
        return Requirement(kind, name, range, row.flag("present", True), row.flag("survives"))
