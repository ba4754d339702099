"""A ruleset as plain values, the same for Freeciv 3.0, 3.1 and 3.2.

Everything is named by its rule name, and mappings keep the ruleset's own order. Where the versions
spell one idea differently, the values follow the newest: a terrain has a `cultivate_result`, a unit
type has `reqs`, and a road lists what it is `bridged_over`.
"""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import attrs

from freeciv_tms._pickles import defaults_for_old_pickles
from freeciv_tms.game._ruleset.parameters import Parameters, Settings


class Yields(NamedTuple):
    """An amount for each of the three outputs that tiles give."""

    food: int = 0
    shield: int = 0
    trade: int = 0


NOTHING = Yields()


class Requirement(NamedTuple):
    """One row of a `reqs` table. A number is kept as text; outputs are in lower case."""

    kind: str
    name: str
    range: str
    present: bool = True
    survives: bool = False

    def __repr__(self) -> str:
        sign, ever = "" if self.present else "not ", ", ever" if self.survives else ""
        return f"<{sign}{self.kind} {self.name} ({self.range}{ever})>"

    def in_words(self) -> str:
        """What is needed, as in "the tech Pottery" or "no building Palace"."""
        if bounds := _BOUNDS.get(self.kind):
            at_least = self.present != self.kind.startswith("Max")
            words = ("more than", "at most") if "Max" in self.kind else ("at least", "fewer than")
            return f"{words[not at_least]} {self.name} {bounds}"
        noun = _NOUNS.get(self.kind) or re.sub(r"(?<=.)(?=[A-Z])", " ", self.kind).lower()
        place = " nearby" * self.range.endswith("Adjacent")
        return f"{'the' if self.present else 'no'} {noun} {self.name}{place}"


_NOUNS = {"Gov": "government", "DiplRel": "relation", "DiplRelTile": "relation"}
_BOUNDS = {
    "MinSize": "citizens",
    "MinMoveFrags": "move fragments",
    "MinHitPoints": "hit points",
    "MinTechs": "techs",
    "MaxUnitsOnTile": "units",
}

Requirements = tuple[Requirement, ...]


class Effect(NamedTuple):
    """A value that counts towards its type wherever all of its requirements are met."""

    type: str
    value: int
    reqs: Requirements = ()
    multiplier: str | None = None


class Enabler(NamedTuple):
    """One way for an action, such as "Found City" or "Build Mine", to be legal."""

    action: str
    actor_reqs: Requirements = ()
    target_reqs: Requirements = ()


class ActionTarget(NamedTuple):
    """What an action is done to, and from how many tiles away. None stands for no limit."""

    target: str  # "city", "unit", "stack" (all units on a tile), "tile" or "self"
    min_range: int = 0
    max_range: int | None = 1


@attrs.frozen(repr=False)
class Named:
    """A part of a ruleset."""

    name: str

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


@attrs.frozen(repr=False, kw_only=True)
class Terrain(Named):
    """A kind of ground or water. A work time of 0 means that the work cannot be done here."""

    oceanic: bool = False
    yields: Yields = NOTHING
    resources: tuple[str, ...] = ()
    irrigation_food: int = 0
    mining_shields: int = 0
    road_pct: Yields = NOTHING
    irrigation_time: int = 0
    mining_time: int = 0
    road_time: int = 0
    base_time: int = 0
    removal_times: Mapping[str, int] = attrs.field(factory=dict, hash=False)  # by extra to clean
    cultivate_result: str | None = None
    cultivate_time: int = 0
    plant_result: str | None = None
    plant_time: int = 0
    transform_result: str | None = None
    transform_time: int = 0
    move_cost: int = 1  # in whole moves
    defense_pct: int = 0
    native_to: frozenset[str] = frozenset()  # unit classes
    flags: frozenset[str] = frozenset()


@attrs.frozen(kw_only=True)
class Road:
    """What an extra does as a road, railroad or river."""

    move_cost: int = -1  # in move fragments; negative when it does not ease movement
    move_mode: str = "FastAlways"  # or "Cardinal" or "Relaxed"
    const: Yields = NOTHING
    incr: Yields = NOTHING  # scaled by the terrain's `road_pct`
    bonus_pct: Yields = NOTHING
    first_reqs: Requirements = ()
    integrates: frozenset[str] = frozenset()
    flags: frozenset[str] = frozenset()


@defaults_for_old_pickles
@attrs.frozen(repr=False, kw_only=True)
class Extra(Named):
    """Something on a tile: an improvement, a road or river, a base, a resource or a nuisance."""

    category: str = "Infra"
    causes: frozenset[str] = frozenset()  # "Irrigation", "Mine", "Road", "Base", "Resource", "Hut"
    rmcauses: frozenset[str] = frozenset()  # "Pillage", "Clean" (pollution and fallout), "Enter"
    reqs: Requirements = ()
    rmreqs: Requirements = ()
    buildable: bool = False
    build_time: int = 0  # 0 stands for the terrain's time, multiplied by the factor
    build_time_factor: int = 1
    removal_time: int = 0
    removal_time_factor: int = 1
    conflicts: frozenset[str] = frozenset()
    bridged_over: frozenset[str] = frozenset()  # extras that it crosses only with a "Bridge" tech
    defense_pct: int = 0
    vision_sq: int = -1
    native_to: frozenset[str] = frozenset()
    flags: frozenset[str] = frozenset()
    road: Road | None = None
    yields: Yields = NOTHING  # as a resource, on the terrains that list it
    visible_with: str | None = None  # the tech without which a player does not see it
    hides_units: bool = False  # those of its `native_to`, from strangers


@attrs.frozen(repr=False, kw_only=True)
class Building(Named):
    """A city improvement or a wonder. Any one of `obsolete_by` makes it obsolete."""

    genus: str = "Improvement"  # or "GreatWonder", "SmallWonder", "Special", "Convert"
    cost: int = 0
    upkeep: int = 0
    reqs: Requirements = ()
    obsolete_by: Requirements = ()
    flags: frozenset[str] = frozenset()  # "Gold" marks coinage

    @property
    def is_wonder(self) -> bool:
        """Whether it is a great or a small wonder."""
        return self.genus in ("GreatWonder", "SmallWonder")


class VeteranLevel(NamedTuple):
    """A rank of experience, with its strength in percent and its extra move fragments."""

    name: str = "green"
    power_pct: int = 100
    move_bonus: int = 0


class CombatBonus(NamedTuple):
    """An advantage, such as "DefenseMultiplier", against unit types that have the flag."""

    flag: str
    type: str
    value: int


@defaults_for_old_pickles
@attrs.frozen(repr=False, kw_only=True)
class UnitType(Named):
    """A kind of unit. Its `reqs` hold the tech, government and building that it needs."""

    unit_class: str = "Land"
    class_flags: frozenset[str] = frozenset()
    cost: int = 0
    pop_cost: int = 0
    upkeep: Mapping[str, int] = attrs.field(factory=dict, hash=False)  # by output; no zeros
    happy_cost: int = 0
    attack: int = 0
    defense: int = 0
    hp: int = 10
    firepower: int = 1
    moves: int = 1  # in whole moves
    vision_sq: int = 2
    capacity: int = 0
    cargo: frozenset[str] = frozenset()  # unit classes
    fuel: int = 0
    city_size: int = 1  # of a city that it founds
    flags: frozenset[str] = frozenset()
    roles: frozenset[str] = frozenset()
    reqs: Requirements = ()
    obsolete_by: str | None = None
    veteran_levels: tuple[VeteranLevel, ...] = (VeteranLevel(),)
    bonuses: tuple[CombatBonus, ...] = ()
    targets: frozenset[str] = frozenset()  # the "Unreachable" classes that it can attack
    non_native_def_pct: int = 100  # what is left of its defence off its own ground

    @property
    def is_military(self) -> bool:
        """Whether it can keep order at home and cause unrest abroad."""
        return "NonMil" not in self.flags


@defaults_for_old_pickles
@attrs.frozen(repr=False, kw_only=True)
class Tech(Named):
    """An advance. Techs that the ruleset rules out ("Never") are not listed."""

    parents: tuple[str, ...] = ()  # its direct prerequisites
    root: str | None = None
    reqs: Requirements = ()  # `research_reqs`
    cost: int = 0  # in bulbs, before `sciencebox`; unused by the cost style "Civ I|II"
    cost_hundredths: int = 0  # of a bulb besides, which count once the cost is scaled
    flags: frozenset[str] = frozenset()


@attrs.frozen(repr=False, kw_only=True)
class Government(Named):
    """A form of government. What it does is in the effects."""

    reqs: Requirements = ()


@attrs.frozen(repr=False, kw_only=True)
class Specialist(Named):
    """A job for a citizen without a tile. What it yields is in the effects."""

    reqs: Requirements = ()


@attrs.frozen(repr=False, kw_only=True)
class Multiplier(Named):
    """A policy. It scales an effect by (the player's setting + offset) * factor percent."""

    start: int = 0
    stop: int = 0
    step: int = 1
    default: int = 0
    offset: int = 0
    factor: int = 100


@defaults_for_old_pickles
@attrs.frozen(repr=False, kw_only=True, eq=False, slots=False, getstate_setstate=True)  # as Game
class Ruleset:
    """The rules of one game. It compares and hashes by identity, so it can key a cache."""

    name: str
    version: tuple[int, int]  # of Freeciv, such as (3, 1)
    parameters: Parameters = attrs.Factory(Parameters)
    settings: Settings = attrs.Factory(Settings)  # with which a game starts, unless they are set
    terrains: Mapping[str, Terrain] = attrs.Factory(dict)
    extras: Mapping[str, Extra] = attrs.Factory(dict)
    buildings: Mapping[str, Building] = attrs.Factory(dict)
    unit_types: Mapping[str, UnitType] = attrs.Factory(dict)
    techs: Mapping[str, Tech] = attrs.Factory(dict)
    governments: Mapping[str, Government] = attrs.Factory(dict)
    specialists: Mapping[str, Specialist] = attrs.Factory(dict)  # the first is the default
    multipliers: Mapping[str, Multiplier] = attrs.Factory(dict)
    effects: tuple[Effect, ...] = ()
    enablers: tuple[Enabler, ...] = ()
    nation_groups: Mapping[str, frozenset[str]] = attrs.Factory(dict)
    actions: Mapping[str, ActionTarget] = attrs.Factory(dict)  # those that have an enabler
    warnings: tuple[str, ...] = ()  # what its files hold that is not understood

    def __repr__(self) -> str:
        return f"<Ruleset {self.name} of Freeciv {self.version[0]}.{self.version[1]}>"

    def effects_of(self, type: str) -> tuple[Effect, ...]:
        """The effects of one type, such as "Output_Bonus"."""
        return self._effects_by_type.get(type.lower(), ())

    def _active_extras(self, terrain: str, extras: frozenset[str]) -> frozenset[str]:
        """These extras, less the resource that a changed terrain keeps in case it changes back."""
        resources = {name for name in extras if "Resource" in self.extras[name].causes}
        dormant = resources.difference(self.terrains[terrain].resources)
        return extras - dormant if dormant else extras

    def path_to(self, tech: str) -> tuple[str, ...]:
        """The tech and all that it builds on, each after its own prerequisites."""
        if ("path", tech) not in self._memo:
            self._memo["path", tech] = self._find_path(tech)
        path: tuple[str, ...] = self._memo["path", tech]
        return path

    def _successors(self, unit_type: str) -> list[UnitType]:
        """The kinds of unit that replace one, the oldest first."""
        line = [unit_type]
        while (successor := self.unit_types[line[-1]].obsolete_by) and successor not in line:
            line.append(successor)
        return [self.unit_types[name] for name in line[1:]]

    def _find_path(self, tech: str) -> tuple[str, ...]:
        path: dict[str, None] = {}
        entered = set()

        def visit(name: str) -> None:
            if name not in entered and name in self.techs:
                entered.add(name)
                for earlier in (*self.techs[name].parents, self.techs[name].root):
                    visit(earlier or name)
                path[name] = None

        visit(tech)
        return tuple(path)

    @cached_property
    def _effects_by_type(self) -> dict[str, tuple[Effect, ...]]:
        groups: dict[str, list[Effect]] = {}
        for effect in self.effects:
            groups.setdefault(effect.type.lower(), []).append(effect)
        return {type: tuple(group) for type, group in groups.items()}

    @cached_property
    def _enablers_by_action(self) -> dict[str, list[Enabler]]:
        groups: dict[str, list[Enabler]] = {}
        for enabler in self.enablers:
            groups.setdefault(enabler.action, []).append(enabler)
        return groups

    @cached_property
    def _memo(self) -> dict[Any, Any]:
        """What has been worked out or compiled for this ruleset."""
        return {}
