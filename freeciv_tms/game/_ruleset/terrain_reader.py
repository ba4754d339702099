"""Reading terrain.ruleset, where the versions of Freeciv differ most, into terrains and extras."""

import attrs

from freeciv_tms.game._files.sections import Section, SectionFile
from freeciv_tms.game._ruleset.ruleset import Extra, Road, Terrain, Yields
from freeciv_tms.game._ruleset.spelling import Spelling

_CLEANING = {"CleanPollution": "clean_pollution_time", "CleanFallout": "clean_fallout_time"}
_WORKERS_CAUSE = {"Irrigation", "Mine", "Road", "Base"}


def read_terrains(
    sections: dict[str, Section], extras: dict[str, Section], spell: Spelling
) -> dict[str, Terrain]:
    """The terrains that these sections define."""
    return {name: _terrain(name, sections, extras, spell) for name in sections}


def read_extras(
    sections: dict[str, Section], file: SectionFile, spell: Spelling
) -> dict[str, Extra]:
    """The extras, each merged with its section as a road, base or resource."""
    roads, bases, resources = (
        {spell.of("Extra", s.text("extra")): s for s in file.starting(prefix)}
        for prefix in ("road_", "base_", "resource_")
    )
    nothing = file.section("")
    extras = {
        name: _extra(name, section, bases.get(name, nothing), resources.get(name, nothing), spell)
        for name, section in sections.items()
    }
    for name in roads.keys() & extras.keys():
        extras[name] = attrs.evolve(extras[name], road=_road(roads[name], spell))
    return {name: _related(extra, extras) for name, extra in extras.items()}


def _yields(section: Section, pattern: str) -> Yields:
    return Yields(*(section.number(pattern.format(output), 0) for output in Yields._fields))


def _terrain(
    name: str, terrains: dict[str, Section], extras: dict[str, Section], spell: Spelling
) -> Terrain:
    section = terrains[name]

    def result(key: str) -> str | None:
        written = section.text(key, "no")
        if written.lower() in ("no", "none", ""):
            return None
        found = name if written.lower() == "yes" else spell.of("Terrain", written)
        if found not in terrains:
            raise section.fault(f"{key} names no terrain: {written!r}")
        return found

    def split(improve: str, change: str) -> tuple[int, str | None, int]:
        """The time to improve, and the result and time of a change. In 3.0 they share keys."""
        time = section.number(f"{improve}_time", 0)
        if f"{improve}_result" not in section:
            new = result(f"{change}_result")
            return time, new, section.number(f"{change}_time", 0) if new else 0
        new = result(f"{improve}_result")
        if new == name:
            return time, None, 0
        return 0, new, section.number(f"{change}_time", time) if new else 0

    irrigation_time, cultivate_result, cultivate_time = split("irrigation", "cultivate")
    mining_time, plant_result, plant_time = split("mining", "plant")
    transform_result = result("transform_result")
    return Terrain(
        name,
        oceanic=section.text("class").lower() == "oceanic",
        yields=_yields(section, "{}"),
        resources=tuple(spell.of("Extra", resource) for resource in section.texts("resources")),
        irrigation_food=section.number("irrigation_food_incr", 0),
        mining_shields=section.number("mining_shield_incr", 0),
        road_pct=_yields(section, "road_{}_incr_pct"),
        irrigation_time=irrigation_time,
        mining_time=mining_time,
        road_time=section.number("road_time", 0),
        base_time=section.number("base_time", 0),
        removal_times=_removal_times(section, extras, spell),
        cultivate_result=cultivate_result,
        cultivate_time=cultivate_time,
        plant_result=plant_result,
        plant_time=plant_time,
        transform_result=transform_result,
        transform_time=section.number("transform_time", 0) if transform_result else 0,
        move_cost=section.number("movement_cost", 1),
        defense_pct=section.number("defense_bonus", 0),
        native_to=spell.all("UnitClass", section.texts("native_to")),
        flags=spell.all("flag", section.texts("flags")),
    )


def _removal_times(terrain: Section, extras: dict[str, Section], spell: Spelling) -> dict[str, int]:
    times = {
        name: terrain.number(_CLEANING[cause], 3)
        for name, extra in extras.items()
        for cause in sorted(spell.all("word", extra.texts("rmcauses")) & _CLEANING.keys())
    }
    for row in terrain.table("extra_settings").values():
        times[spell.of("Extra", row.text("extra"))] = row.number("removal_time", 0)
    return {name: time for name, time in times.items() if time}


def _extra(name: str, section: Section, base: Section, resource: Section, spell: Spelling) -> Extra:
    causes = spell.all("word", section.texts("causes"))
    rmcauses = spell.all("word", section.texts("rmcauses"))
    flags = spell.all("flag", section.texts("flags") + base.texts("flags"))
    if section.number("no_aggr_near_city", -1) >= 0:  # 3.2's successor to the flag
        flags |= {"NoAggressive"}
    return Extra(
        name,
        category=section.text("category"),
        causes=causes,
        rmcauses=frozenset("Clean" if cause in _CLEANING else cause for cause in rmcauses),
        reqs=spell.reqs(section),
        rmreqs=spell.reqs(section, "rmreqs"),
        buildable=section.flag("buildable", bool(causes & _WORKERS_CAUSE)),
        build_time=section.number("build_time", 0),
        build_time_factor=section.number("build_time_factor", 1),
        removal_time=section.number("removal_time", 0),
        removal_time_factor=section.number("removal_time_factor", 1),
        conflicts=spell.all("Extra", section.texts("conflicts")),
        bridged_over=spell.all("Extra", section.texts("bridged_over")),
        defense_pct=section.number("defense_bonus", 0),
        vision_sq=base.number("vision_main_sq", -1),
        native_to=spell.all("UnitClass", section.texts("native_to")),
        flags=flags,
        yields=_yields(resource, "{}"),
        visible_with=spell.reference(section, "visibility_req", "Tech"),
        hides_units=section.text("unit_seen", "Normal").lower() == "hidden",
    )


def _road(section: Section, spell: Spelling) -> Road:
    return Road(
        move_cost=section.number("move_cost"),
        move_mode=spell.of("word", section.text("move_mode", "FastAlways")),
        const=_yields(section, "{}_incr_const"),
        incr=_yields(section, "{}_incr"),
        bonus_pct=_yields(section, "{}_bonus"),
        first_reqs=spell.reqs(section, "first_reqs"),
        integrates=spell.all("Extra", section.texts("integrates")),
        flags=spell.all("flag", section.texts("flags")),
    )


def _related(extra: Extra, extras: dict[str, Extra]) -> Extra:
    """The extra with what other sections say of it: conflicts are mutual, and 3.0 flags bridges."""

    def flagged(each: Extra, flag: str) -> bool:
        return each.road is not None and flag in each.road.flags

    rivals = {name for name, other in extras.items() if extra.name in other.conflicts}
    if "Resource" in extra.causes:
        rivals |= {name for name, other in extras.items() if "Resource" in other.causes}
    rivers = {name for name, other in extras.items() if flagged(other, "PreventsOtherRoads")}
    return attrs.evolve(
        extra,
        conflicts=(extra.conflicts | rivals) - {extra.name},
        bridged_over=extra.bridged_over.union(rivers if flagged(extra, "RequiresBridge") else ()),
    )
