"""Facts of the ruleset, and the requirements that bar a city from producing something.

Rules judge the two common requirements, a technology and a building in the same city. The rest
are judged here, and reach the rules as `Barred`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Literal

from freeciv_tms import game as model
from freeciv_tms.advisor._observe.view import Section, View
from freeciv_tms.engine import Fact
from freeciv_tms.facts import (
    AttackStrength,
    Barred,
    Building,
    BuildingKind,
    CitizenCost,
    City,
    DefenceBonus,
    DefenceStrength,
    Entertains,
    Government,
    GovernmentTrait,
    JoinLimit,
    Obsolete,
    ReplacedBy,
    Requires,
    RequiresBuilding,
    ShieldCost,
    SizeLimit,
    Specialist,
    Tech,
    Trainable,
    UnitRole,
    UnitType,
    UnlockedBy,
)
from freeciv_tms.game import Game, Requirement, Ruleset

Role = Literal["defender", "soldier", "settler", "worker", "explorer", "ferry"]
Kind = Literal["improvement", "small wonder", "great wonder", "coinage", "special"]
Trait = Literal["full yields", "extra trade", "rapture"]
Item = Building | UnitType

_KINDS: dict[str, Kind] = {
    "Improvement": "improvement",
    "SmallWonder": "small wonder",
    "GreatWonder": "great wonder",
}
_LICENCES = {"Nuclear": "Enable_Nuke", "Fanatic": "Fanatics"}  # unit flag: the effect it needs


def sections(view: View) -> Iterator[Section]:
    game = view.game
    key = game.ruleset, game.settings.shieldbox
    yield Section("the ruleset", key, lambda: _ruleset_facts(*key))
    unlicensed, (everywhere, locally) = list(_unlicensed(game)), _obsoletable(game.ruleset)
    outdated = [building for building in everywhere if game.is_obsolete(building)]
    for city in game.cities.values():
        around = map(game.map.tiles.get, (city.position, *game.map.grid.neighbours(city.position)))
        grounds = (
            game.ruleset,
            view.names[city.id],
            outdated + [building for building in locally if game.is_obsolete(building, city=city)],
            [
                req
                for req in _other_requirements(game.ruleset)
                if not game.meets([req], city=city, tile=city.position)
            ],
            frozenset([tile.terrain for tile in around if tile]),
            unlicensed,
        )
        yield Section(f"the requirements in {grounds[1]}", grounds, partial(_obstacles, *grounds))


def discoveries(ruleset: Ruleset, known: frozenset[str], reqs: Iterable[Requirement]) -> int:
    """How many techs are still to be learnt to meet these requirements."""
    wanted = (req.name for req in reqs if req.kind == "Tech" and req.present)
    return len({s for tech in wanted if tech not in known for s in ruleset.path_to(tech)} - known)


def kind_of(building: model.Building) -> Kind:
    if "Gold" in building.flags or building.genus == "Convert":
        return "coinage"
    return _KINDS.get(building.genus, "special")


def roles_of(unit_type: model.UnitType) -> Iterator[Role]:
    fights = unit_type.is_military and "Cities" not in unit_type.flags  # Settlers may bear arms.
    if fights and "CanOccupyCity" in unit_type.class_flags and not unit_type.fuel:
        yield "soldier"
        if unit_type.roles & {"DefendOk", "DefendGood"}:  # Ships and aircraft have these too.
            yield "defender"
    if "Cities" in unit_type.flags:
        yield "settler"
    if "Settlers" in unit_type.flags and not unit_type.capacity:  # A ship can only lay buoys.
        yield "worker"
    if "Explorer" in unit_type.roles or "Diplomat" in unit_type.flags:
        yield "explorer"
    if "FerryBoat" in unit_type.roles and unit_type.capacity:
        yield "ferry"


@lru_cache(maxsize=4)
def discovered(ruleset: Ruleset, techs: frozenset[str]) -> list[model.UnitType]:
    """The kinds of unit that can be trained, but for those that wait for a tech."""
    return [
        kind
        for kind in trainable(ruleset)
        if all(req.name in techs for req in kind.reqs if _is_tech(req))
    ]


@lru_cache(maxsize=4)
def trainable(ruleset: Ruleset) -> list[model.UnitType]:
    types = ruleset.unit_types.values()
    return [kind for kind in types if not kind.flags & {"NoBuild", "BarbarianOnly"}]


@lru_cache(maxsize=4)
def entertainers(ruleset: Ruleset) -> tuple[Specialist, ...]:
    """The specialists that give luxury."""
    named = {
        req.name
        for effect in ruleset.effects_of("Specialist_Output")
        if any(req.kind == "OutputType" and req.name == "luxury" for req in effect.reqs)
        for req in effect.reqs
        if req.kind == "Specialist" and req.present
    }
    return tuple(Specialist(name) for name in ruleset.specialists if name in named)


def _ruleset_facts(ruleset: Ruleset, shieldbox: int) -> Iterator[Fact]:
    for item, kind in _items(ruleset):
        yield ShieldCost(item, max(1, kind.cost * shieldbox // 100))
        yield from (Requires(item, Tech(req.name)) for req in kind.reqs if _is_tech(req))
        yield from (RequiresBuilding(item, Building(r.name)) for r in kind.reqs if _is_building(r))
    for building in ruleset.buildings.values():
        yield BuildingKind(Building(building.name), kind_of(building))
    for unit_type in ruleset.unit_types.values():
        yield from _unit_facts(ruleset, unit_type)
    yield from (Trainable(UnitType(kind.name)) for kind in trainable(ruleset))
    for tech in ruleset.techs.values():
        yield from (Requires(Tech(tech.name), Tech(parent)) for parent in tech.parents)
    for government in ruleset.governments.values():
        for req in filter(_is_tech, government.reqs):
            yield Requires(Government(government.name), Tech(req.name))
            # A government may share its name with a tech, which makes `Requires` ambiguous.
            yield UnlockedBy(Government(government.name), Tech(req.name))
    yield from map(Entertains, entertainers(ruleset))
    yield from _size_limits(ruleset)
    yield JoinLimit(ruleset.parameters.add_to_size_limit)
    yield from (DefenceBonus(Building(name), n) for name, n in defences(ruleset).items())
    yield from (GovernmentTrait(name, trait) for name, trait in _traits(ruleset))


def _unit_facts(ruleset: Ruleset, kind: model.UnitType) -> Iterator[Fact]:
    name = UnitType(kind.name)
    yield CitizenCost(name, kind.pop_cost)
    yield DefenceStrength(name, kind.defense * kind.hp * kind.firepower)
    yield AttackStrength(name, kind.attack * kind.hp * kind.firepower)
    yield from (UnitRole(name, role) for role in roles_of(kind))
    yield from (ReplacedBy(name, UnitType(each.name)) for each in ruleset._successors(name))


def _size_limits(ruleset: Ruleset) -> Iterator[Fact]:
    """A building that adds to the limit lifts the base; one that ends it lifts the highest."""
    steps: dict[str, int] = {}
    base = 0
    for effect in ruleset.effects_of("Size_Adj"):
        base += 0 if effect.reqs else effect.value
        steps |= {req.name: effect.value for req in effect.reqs if _is_building(req)}
    yield from (SizeLimit(Building(name), base) for name in steps)
    for effect in ruleset.effects_of("Size_Unlimit"):
        for req in effect.reqs:
            if _is_building(req) and req.name not in steps:
                yield SizeLimit(Building(req.name), base + max(steps.values(), default=0))


@lru_cache(maxsize=4)
def defences(ruleset: Ruleset) -> dict[str, int]:
    """The bonus of each building against the ruleset's first soldier, taken for a land unit."""
    soldiers = [kind for kind in trainable(ruleset) if "soldier" in roles_of(kind)]
    bonuses: dict[str, int] = {}
    for effect in ruleset.effects_of("Defend_Bonus"):
        buildings = [req for req in effect.reqs if req.kind == "Building" and req.present]
        applies = soldiers and all(_fits(req, soldiers[0]) for req in effect.reqs)
        if applies and len(buildings) == 1 and _is_building(buildings[0]):
            bonuses[buildings[0].name] = bonuses.get(buildings[0].name, 0) + effect.value
    return {name: bonus for name, bonus in bonuses.items() if bonus > 0}


def _traits(ruleset: Ruleset) -> list[tuple[Government, Trait]]:
    """What each government has that helps cities to grow."""
    penalised = causes_of(ruleset, "Gov", "Output_Penalty_Tile")
    having: dict[Trait, list[str]] = {
        "full yields": [name for name in ruleset.governments if name not in penalised],
        "extra trade": causes_of(ruleset, "Gov", "Output_Inc_Tile", "trade"),
        "rapture": causes_of(ruleset, "Gov", "Rapture_Grow"),
    }
    return [(Government(name), trait) for trait, names in having.items() for name in names]


@lru_cache(maxsize=4)
def trait_counts(ruleset: Ruleset) -> Counter[str]:
    """How many traits each government has: a rough rank, by how well cities grow under it."""
    return Counter(name for name, _ in _traits(ruleset))


@lru_cache(maxsize=64)
def causes_of(
    ruleset: Ruleset, kind: str, effect_type: str, output: str | None = None
) -> list[str]:
    """The buildings or governments that bring an effect of this type, for this output, unaided."""
    names: set[str] = set()
    for effect in ruleset.effects_of(effect_type):
        asked = {(req.kind, req.name) for req in effect.reqs if req.present}
        causes = [each for each in asked if each[0] in ("Building", "Gov")]
        fitting = output is None or ("OutputType", output) in asked
        if effect.value > 0 and fitting and len(causes) == 1:
            names.update(name for its_kind, name in causes if its_kind == kind)
    return sorted(names)


def _fits(req: Requirement, attacker: model.UnitType) -> bool:
    traits = {
        "UnitType": {attacker.name},
        "UnitClass": {attacker.unit_class},
        "UnitFlag": attacker.flags,
        "UnitClassFlag": attacker.class_flags,
    }
    return req.kind not in traits or (req.name in traits[req.kind]) == req.present


def _obstacles(
    ruleset: Ruleset,
    name: City,
    obsolete: list[Building],
    unmet: list[Requirement],
    terrains: frozenset[str],
    unlicensed: list[tuple[Item, str]],
) -> Iterator[Fact]:
    yield from (Obsolete(name, building) for building in obsolete)
    for req in unmet:
        words = f"{'' if req.present else 'no '}{req.kind} {req.name} ({req.range})"
        yield from (Barred(name, item, words) for item in _other_requirements(ruleset)[req])
    for item in _stranded(ruleset, terrains):
        yield Barred(name, item, "ground or water that it can move on")
    yield from (Barred(name, item, words) for item, words in unlicensed)


def _unlicensed(game: Game) -> Iterator[tuple[Item, str]]:
    """What no city of the player may produce."""
    ruleset, owned = game.ruleset, {unit.type for unit in game.units.values()}
    lacking = {flag: effect for flag, effect in _LICENCES.items() if game.effect(effect) <= 0}
    for kind in ruleset.unit_types.values():
        for flag in sorted(lacking.keys() & kind.flags):
            yield UnitType(kind.name), f"the effect {lacking[flag]}"
        if "Unique" in kind.flags and kind.name in owned:
            yield UnitType(kind.name), "no other of its kind"
    if game.effect("Enable_Space") <= 0:
        for building in ruleset.buildings.values():
            if kind_of(building) == "special":
                yield Building(building.name), "the effect Enable_Space"


@lru_cache(maxsize=4)
def _obsoletable(ruleset: Ruleset) -> tuple[list[Building], list[Building]]:
    """The buildings that only techs make obsolete, and those that something in a city may."""
    causes = {Building(name): kind.obsolete_by for name, kind in ruleset.buildings.items()}
    local = [name for name in causes if any(req.kind != "Tech" for req in causes[name])]
    return [name for name in causes if causes[name] and name not in local], local


@lru_cache(maxsize=4)
def _other_requirements(ruleset: Ruleset) -> dict[Requirement, list[Item]]:
    found: dict[Requirement, list[Item]] = {}
    for item, kind in _items(ruleset):
        for req in kind.reqs:
            if not _is_tech(req) and not _is_building(req):
                found.setdefault(req, []).append(item)
    return found


@lru_cache(maxsize=256)
def _stranded(ruleset: Ruleset, terrains: frozenset[str]) -> list[UnitType]:
    """The unit types that could not leave a city amid these terrains."""
    classes = {name for terrain in terrains for name in ruleset.terrains[terrain].native_to}
    return [
        UnitType(kind.name)
        for kind in trainable(ruleset)
        if kind.unit_class not in classes and "BuildAnywhere" not in kind.class_flags
    ]


def _items(ruleset: Ruleset) -> Iterator[tuple[Item, model.Building | model.UnitType]]:
    yield from ((Building(name), kind) for name, kind in ruleset.buildings.items())
    yield from ((UnitType(name), kind) for name, kind in ruleset.unit_types.items())


def _is_tech(req: Requirement) -> bool:
    return req.kind == "Tech" and req.range == "Player" and req.present


def _is_building(req: Requirement) -> bool:
    return req.kind == "Building" and req.range == "City" and req.present
