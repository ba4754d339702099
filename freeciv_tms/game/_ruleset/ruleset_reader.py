"""Reading a ruleset's files into a `Ruleset`: all but its terrain, which `_terrain_reader` reads.

Only figures and names are kept. Defaults for absent keys are those of server/ruleset.c.
"""

import math
from array import array
from collections.abc import Iterator
from typing import Any

import attrs

from freeciv_tms.game._files.sections import Section, SectionFile
from freeciv_tms.game._ruleset.action_reader import read_aims, read_enablers
from freeciv_tms.game._ruleset.keywords import KINDS
from freeciv_tms.game._ruleset.parameters import Goods, Parameters, Settings
from freeciv_tms.game._ruleset.ruleset import (
    Building,
    CombatBonus,
    Effect,
    Government,
    Multiplier,
    Requirement,
    Requirements,
    Ruleset,
    Specialist,
    Tech,
    UnitType,
    VeteranLevel,
)
from freeciv_tms.game._ruleset.ruleset_files import RulesetFiles
from freeciv_tms.game._ruleset.settings_reader import read_settings
from freeciv_tms.game._ruleset.spelling import Spelling, rule_name
from freeciv_tms.game._ruleset.terrain_reader import read_extras, read_terrains

_PARTS = ("game", "cities", "terrain", "buildings", "units", "techs", "governments", "effects")
_DEFINITIONS = {
    "Tech": ("techs", "advance_"),
    "Gov": ("governments", "government_"),
    "Building": ("buildings", "building_"),
    "UnitType": ("units", "unit_"),
    "UnitClass": ("units", "unitclass_"),
    "Terrain": ("terrain", "terrain_"),
    "Extra": ("terrain", "extra_"),
    "Specialist": ("cities", "specialist_"),
    "Multiplier": ("governments", "multiplier_"),
}
_PARAMETER_SECTIONS = {
    "game": ("civstyle", "illness", "trade", "research", "borders", "combat_rules"),
    "cities": ("parameters", "citizen"),
    "terrain": ("parameters",),
    "governments": ("governments",),
}


def read_ruleset(files: RulesetFiles) -> Ruleset:
    """The ruleset that these files describe."""
    parts, version = {part: files.read(part) for part in _PARTS}, files.version()
    spell = Spelling(version)
    defined = {
        kind: spell.define(kind, parts[part].starting(prefix))
        for kind, (part, prefix) in _DEFINITIONS.items()
    }
    parameters = _parameters(parts, spell)
    extras = read_extras(defined["Extra"], parts["terrain"], spell)
    actions = files.read("actions") if files.has("actions") else parts["game"]
    enablers = read_enablers(actions, spell)
    ruleset = Ruleset(
        name=files.name,
        version=version,
        parameters=parameters,
        settings=read_settings(parts["game"].section("settings").table("set").values(), Settings()),
        terrains=read_terrains(defined["Terrain"], defined["Extra"], spell),
        extras=extras,
        buildings={n: _building(n, s, spell) for n, s in defined["Building"].items()},
        unit_types={
            name: _unit_type(name, section, defined["UnitClass"], parts["units"], spell)
            for name, section in defined["UnitType"].items()
        },
        techs=_techs(defined["Tech"], parts, parameters, spell),
        governments={n: Government(n, reqs=spell.reqs(s)) for n, s in defined["Gov"].items()},
        specialists={
            n: Specialist(n, reqs=spell.reqs(s)) for n, s in defined["Specialist"].items()
        },
        multipliers={n: _multiplier(n, s) for n, s in defined["Multiplier"].items()},
        effects=tuple(
            _effect(section, defined["Multiplier"], spell)
            for section in parts["effects"].starting("effect_")
        ),
        enablers=enablers,
        actions=read_aims(actions, enablers, version),
    )
    warnings = tuple(_not_known(ruleset)) if files.for_freeciv21() else ()
    return attrs.evolve(ruleset, nation_groups=_nation_groups(files, ruleset), warnings=warnings)


def _not_known(ruleset: Ruleset) -> Iterator[str]:
    """What a ruleset of Freeciv21 holds beyond Freeciv's own. The city model names its effects."""
    yield f"the ruleset {ruleset.name} is Freeciv21's, and is read by the rules of Freeciv 3.1"
    reqs = [req for effect in ruleset.effects for req in effect.reqs]
    reqs += [req for each in ruleset.enablers for req in each.actor_reqs + each.target_reqs]
    strange = {
        "actions": {enabler.action for enabler in ruleset.enablers} - ruleset.actions.keys(),
        "kinds of requirement": {req.kind for req in reqs}.difference(KINDS),
    }
    for what, names in strange.items():
        if names:
            yield f"these {what} are not known to this release: {', '.join(sorted(names))}"


def _parameters(parts: dict[str, SectionFile], spell: Spelling) -> Parameters:
    game = parts["game"]
    values: dict[str, Any] = {
        "trade_pct": {
            row.text("type"): row.number("pct", 100)
            for row in game.section("trade").table("settings").values()
        },
        "goods": {
            rule_name(goods): Goods(goods.number("from_pct", 100), goods.number("to_pct", 100))
            for goods in game.starting("goods_")
        },
        "counters": {rule_name(c): c.number("checkpoint", 0) for c in game.starting("counter_")},
    }
    for part, names in _PARAMETER_SECTIONS.items():
        for section in map(parts[part].section, names):
            for field in attrs.fields(Parameters):
                if field.name in section and field.name not in values:
                    values[field.name] = _parameter(section, field.name, field.default, spell)
    return Parameters(**values)


def _parameter(section: Section, key: str, default: object, spell: Spelling) -> object:
    if isinstance(default, bool):
        return section.flag(key)
    if isinstance(default, int):
        return section.number(key)
    if isinstance(default, tuple):
        return tuple(section.numbers(key))
    return spell.of("Gov" if key == "during_revolution" else "word", section.text(key))


def _building(name: str, section: Section, spell: Spelling) -> Building:
    return Building(
        name,
        genus=spell.of("word", section.text("genus")),
        cost=section.number("build_cost"),
        upkeep=section.number("upkeep", 0),
        reqs=spell.reqs(section),
        obsolete_by=spell.reqs(section, "obsolete_by"),
        flags=spell.all("flag", section.texts("flags")),
    )


def _unit_type(
    name: str, section: Section, classes: dict[str, Section], units: SectionFile, spell: Spelling
) -> UnitType:
    unit_class = spell.of("UnitClass", section.text("class"))
    if unit_class not in classes:
        raise section.fault(f"there is no unit class {unit_class!r}")
    stealthy = section.text("vision_layer", "Main").lower() != "main"
    upkeep = {output: section.number(f"uk_{output}", 0) for output in ("food", "shield", "gold")}
    ranks = section if "veteran_names" in section else units.section("veteran_system")
    targets = spell.all("UnitClass", section.texts("targets"))
    return UnitType(
        name,
        unit_class=unit_class,
        class_flags=spell.all("flag", classes[unit_class].texts("flags")),
        cost=section.number("build_cost"),
        pop_cost=section.number("pop_cost", 0),
        upkeep={output: amount for output, amount in upkeep.items() if amount},
        happy_cost=section.number("uk_happy", 0),
        attack=section.number("attack"),
        defense=section.number("defense"),
        hp=section.number("hitpoints"),
        firepower=section.number("firepower", 1),
        moves=section.number("move_rate"),
        vision_sq=section.number("vision_radius_sq", 2),
        capacity=section.number("transport_cap", 0),
        cargo=spell.all("UnitClass", section.texts("cargo")),
        targets=frozenset(
            other
            for other in targets & classes.keys()
            if "Unreachable" in spell.all("flag", classes[other].texts("flags"))
        ),
        non_native_def_pct=classes[unit_class].number("non_native_def_pct", 100),
        fuel=section.number("fuel", 0),
        city_size=section.number("city_size", 1),
        flags=spell.all("flag", section.texts("flags") + ["Partial_Invis"] * stealthy),
        roles=spell.all("flag", section.texts("roles")),
        reqs=_unit_reqs(section, spell),
        obsolete_by=spell.reference(section, "obsolete_by", "UnitType"),
        veteran_levels=_veteran_levels(ranks),
        bonuses=tuple(
            CombatBonus(
                spell.of("flag", row.text("flag")),
                spell.of("word", row.text("type")),
                row.number("value"),
            )
            for row in section.table("bonuses").values()
        ),
    )


def _unit_reqs(section: Section, spell: Spelling) -> Requirements:
    keys = ("tech_req", "Tech", "Player"), ("gov_req", "Gov", "Player")
    single = [
        Requirement(kind, name, range)
        for key, kind, range in (*keys, ("impr_req", "Building", "City"))
        if (name := spell.reference(section, key, kind))
    ]
    return (*single, *spell.reqs(section))


def _veteran_levels(section: Section) -> tuple[VeteranLevel, ...]:
    names = [name.rpartition(":")[2] for name in section.texts("veteran_names")]
    figures = section.numbers("veteran_power_fact"), section.numbers("veteran_move_bonus")
    return tuple(map(VeteranLevel, names, *figures)) or (VeteranLevel(),)


def _techs(
    sections: dict[str, Section], parts: dict[str, SectionFile], rules: Parameters, spell: Spelling
) -> dict[str, Tech]:
    techs = {}
    for name, section in sections.items():
        parents = [spell.reference(section, key, "Tech") for key in ("req1", "req2")]
        if all(parent is None or parent in sections for parent in parents):  # else it is "Never"
            techs[name] = Tech(
                name,
                parents=tuple(dict.fromkeys(parent for parent in parents if parent)),
                root=spell.reference(section, "root_req", "Tech"),
                reqs=spell.reqs(section, "research_reqs"),
                flags=spell.all("flag", section.texts("flags")),
            )
    least = parts["game"].section("research").number("min_tech_cost", rules.base_tech_cost)
    class_pct = {
        rule_name(s).lower(): s.number("cost_pct", 100)
        for s in parts["techs"].starting("techclass_")
    }

    def priced(name: str) -> Tech:
        preset = sections[name].number("cost", -1) if rules.tech_cost_style.endswith("+") else -1
        bulbs = preset if preset >= 0 else max(_bulbs(rules, _depth(techs, name)), least)
        percent = class_pct.get(sections[name].text("class", "").lower(), 100)
        whole, hundredths = divmod(int(_single(_single(bulbs * percent / 100) * 100)), 100)
        return attrs.evolve(techs[name], cost=whole, cost_hundredths=hundredths)

    return {name: priced(name) for name in techs}


def _single(number: float) -> float:
    """In the precision in which a server sends it, so that files and packets give one figure."""
    return array("f", [number])[0]


def _depth(techs: dict[str, Tech], name: str) -> int:
    """How many techs lead to this one, itself included: twice, if it is its own root."""
    found = [name]
    for each in found:
        needed = dict.fromkeys((*techs[each].parents, techs[each].root))
        found.extend(other for other in needed if other in techs and other not in found)
    return len(found) + (techs[name].root == name)


def _bulbs(rules: Parameters, depth: int) -> float:
    if rules.tech_cost_style.startswith("Classic"):
        return rules.base_tech_cost * (1 + depth) * math.sqrt(1 + depth) / 2
    if rules.tech_cost_style.startswith("Experimental"):
        return rules.base_tech_cost * (depth**2 / (1 + math.sqrt(math.sqrt(depth + 1))) - 0.5)
    return rules.base_tech_cost * depth


def _multiplier(name: str, section: Section) -> Multiplier:
    keys = "start", "stop", "step", "default", "offset", "factor"
    return Multiplier(name, **{key: section.number(key) for key in keys if key in section})


def _effect(section: Section, multipliers: dict[str, Section], spell: Spelling) -> Effect:
    multiplier = spell.reference(section, "multiplier", "Multiplier")
    if multiplier and multiplier not in multipliers:
        raise section.fault(f"there is no multiplier {multiplier!r}")
    type = spell.of("effect", section.text("type"))
    return Effect(type, section.number("value", 1), spell.reqs(section), multiplier)


def _nation_groups(files: RulesetFiles, ruleset: Ruleset) -> dict[str, frozenset[str]]:
    """The members of those groups that requirements name; the nations are read only if any do."""
    holders: list[Effect | Building | UnitType | Government] = [
        *ruleset.effects,
        *ruleset.buildings.values(),
        *ruleset.unit_types.values(),
        *ruleset.governments.values(),
    ]
    groups = {req.name for each in holders for req in each.reqs if req.kind == "NationGroup"}
    nations = files.read("nations").starting("nation_") if groups else []
    return {
        group: frozenset(
            rule_name(nation)
            for nation in nations
            if group.lower() in map(str.lower, nation.texts("groups"))
        )
        for group in sorted(groups)
    }
