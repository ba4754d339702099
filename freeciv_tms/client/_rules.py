"""The ruleset as a server sends it, made into the same values that its files give.

Nothing is taken from installed data, so a modpack works like any other ruleset. Where versions
spell one idea differently, the values follow the newest, as `freeciv_tms.game` asks.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import attrs

from freeciv_tms import game
from freeciv_tms.client._codebook import Codebook, rule_name
from freeciv_tms.client._delta import Packet
from freeciv_tms.client._state import State

Part = TypeVar("Part")
FAR = 10_000  # tiles; a range that no map can hold stands for no limit


def read_ruleset(state: State, book: Codebook) -> game.Ruleset:
    """The ruleset of a game that has begun."""
    rules = state.rules

    def table(kind: str, read: Callable[[str, Packet], Part]) -> dict[str, Part]:
        names = book.names[kind]
        packets = sorted(rules[kind], key=lambda packet: packet["id"])
        return {names[p["id"]]: read(names[p["id"]], p) for p in packets if p["id"] in names}

    reqs = book.requirements
    return game.Ruleset(
        name=_short_name(rules["control"][0]["name"]),
        version=(3, book.minor),
        parameters=_parameters(state, book),
        terrains=table("terrain", lambda name, p: _terrain(name, p, rules, book)),
        extras=table("extra", lambda name, p: _extra(name, p, rules, book)),
        buildings=table("building", lambda name, p: _building(name, p, book)),
        unit_types=table("unit_type", lambda name, p: _unit_type(name, p, rules, book)),
        techs=table("tech", lambda name, p: _tech(name, p, book)),
        governments=table("government", lambda n, p: game.Government(n, reqs=reqs(p["reqs"]))),
        specialists=table("specialist", lambda n, p: game.Specialist(n, reqs=reqs(p["reqs"]))),
        multipliers=table(
            "multiplier", lambda n, p: game.Multiplier(n, **_own(game.Multiplier, p))
        ),
        effects=tuple(_effect(packet, book) for packet in rules["effect"]),
        enablers=tuple(
            game.Enabler(book.names["action"][p["action"]], reqs(p["actor"]), reqs(p["target"]))
            for p in rules["enabler"]
        ),
        actions=_aims(rules, book),
        nation_groups={
            group: frozenset(p["name"] for p in rules["nation"] if number in p["groups"])
            for number, group in book.names["nation_group"].items()
        },
    )


def read_settings(state: State, book: Codebook) -> game.Settings:
    """The server's settings as they stand."""
    names, latest = book.names["setting"], state.latest
    values = {names[p["id"]]: p["value"] for p in latest["number"].values()}
    values |= {names[p["id"]]: p["names"][p["value"]] for p in latest["choice"].values() if p["n"]}
    for packet in latest["flags"].values():
        chosen = (name for bit, name in enumerate(packet["names"]) if packet["value"] >> bit & 1)
        values[names[packet["id"]]] = "|".join(chosen)
    switches = {names[p["id"]]: p["value"] for p in latest["switch"].values()}
    turned_on = frozenset(name for name, on in switches.items() if on)
    return game.Settings(**_own(game.Settings, values | switches), switches=turned_on)


Rules = Mapping[str, list[Packet]]


def _own(kind: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the values that are keyword fields of an attrs class, under the same name."""
    return {f.name: values[f.name] for f in attrs.fields(kind) if f.kw_only and f.name in values}


def _short_name(title: str) -> str:
    """A server tells only a ruleset's title: "Classic ruleset" is in the directory "classic"."""
    return title.lower().removesuffix(" ruleset")


def _aims(rules: Rules, book: Codebook) -> dict[str, game.ActionTarget]:
    enabled = {packet["action"] for packet in rules["enabler"]}
    aims = {
        book.names["action"][p["action"]]: game.ActionTarget(
            book.names["target"][p["target"]], p["least"], p["most"] if p["most"] < FAR else None
        )
        for p in rules["action_aim"]
        if p["action"] in enabled
    }
    return dict(sorted(aims.items()))


def _parameters(state: State, book: Codebook) -> game.Parameters:
    info, rules, names = state.only("game"), state.rules, book.names
    food, shield, trade = info["centre_minimum"][:3]
    return game.Parameters(
        **_own(game.Parameters, info | rules["movement"][0]),
        min_city_center_food=food,
        min_city_center_shield=shield,
        min_city_center_trade=trade,
        granary_food_ini=info["granary_sizes"][: info["granary_count"]],
        gold_upkeep_style=names["gold_upkeep"][info["gold_upkeep"]],
        during_revolution=names["government"][info["anarchy"]],
        trade_pct={names["route_kind"][p["id"]]: p["percent"] for p in rules["route_kind"]},
        goods={
            names["good"][p["id"]]: game.Goods(p["from_pct"], p["to_pct"]) for p in rules["good"]
        },
        counters={p["name"]: p["checkpoint"] for p in rules["counter"]},
        tech_cost_style=names["tech_cost"][info["tech_cost"]],
        tech_leakage=names["leakage"][info["leakage"]],
        tech_upkeep_style=names["tech_upkeep"][info["tech_upkeep"]],
    )


def _terrain(name: str, packet: Packet, rules: Rules, book: Codebook) -> game.Terrain:
    def result(change: str) -> str | None:
        other = book.names["terrain"].get(packet[change])
        return None if other == name else other

    times = _own(game.Terrain, packet)
    if book.minor == 0:  # irrigating or mining either built an extra or changed the terrain
        for change, work in (("cultivate", "irrigation_time"), ("plant", "mining_time")):
            times[f"{change}_time"] = packet[work] if result(change) else 0
            times[work] = packet[work] if packet[change] == packet["id"] else 0
    return game.Terrain(
        name,
        **times,
        oceanic=book.names["terrain_class"][packet["terrain_class"]] == "Oceanic",
        yields=_yields(packet["output"]),
        resources=tuple(book.names["extra"][number] for number in packet["resource_ids"]),
        road_pct=_yields(packet["road_share"]),
        removal_times=_cleaning_times(packet, rules, book),
        cultivate_result=result("cultivate"),
        plant_result=result("plant"),
        transform_result=result("transform"),
        native_to=book.members("unit_class", packet["natives"]),
        flags=book.members("terrain_flag", packet["flag_bits"]),
    )


def _cleaning_times(terrain: Packet, rules: Rules, book: Codebook) -> dict[str, int]:
    times = {}
    for extra in rules["extra"]:
        name, removals = (
            book.names["extra"][extra["id"]],
            book.members("removal", extra["removals"]),
        )
        if "Clean" in removals:
            times[name] = terrain["cleaning_times"][extra["id"]]
        elif "CleanPollution" in removals:
            times[name] = terrain["pollution_time"]
        elif "CleanFallout" in removals:
            times[name] = terrain["fallout_time"]
    return {name: time for name, time in times.items() if time}


def _extra(name: str, packet: Packet, rules: Rules, book: Codebook) -> game.Extra:
    road = _side(packet, "Road", rules, book)
    base = _side(packet, "Base", rules, book) or {"vision_sq": -1}
    flags = book.members("extra_flag", packet["flag_bits"])
    flags |= book.members("base_flag", base.get("flag_bits", 0))
    if packet.get("no_aggression", -1) >= 0:
        flags |= {"NoAggressive"}
    removals = book.members("removal", packet["removals"])
    yields = [p["output"] for p in rules["resource"] if p["id"] == packet["id"]]
    return game.Extra(
        name,
        **_own(game.Extra, packet),
        category=book.names["category"][packet["kind"]],
        causes=book.members("cause", packet["cause_bits"]),
        rmcauses=frozenset("Clean" if way.startswith("Clean") else way for way in removals),
        reqs=book.requirements(packet["needs"]),
        rmreqs=book.requirements(packet["removal_needs"]),
        conflicts=book.members("extra", packet["clashes"]),
        bridged_over=_bridged_over(packet, road, rules, book),
        vision_sq=base["vision_sq"],
        native_to=book.members("unit_class", packet["natives"]),
        flags=flags,
        road=_road(road, rules, book) if road else None,
        yields=_yields(yields[0]) if yields else game.Yields(),
        visible_with=book.names["tech"].get(packet["visibility"]),
        hides_units=packet["hides"] > 0,
    )


def _caused_by(cause: str, rules: Rules, book: Codebook) -> list[Packet]:
    """The extras with one cause. Roads and bases are numbered by their place among these."""
    return [p for p in rules["extra"] if cause in book.members("cause", p["cause_bits"])]


def _side(extra: Packet, cause: str, rules: Rules, book: Codebook) -> Packet | None:
    """The packet that describes an extra as a road or as a base."""
    extras = _caused_by(cause, rules, book)
    return next((p for p in rules[cause.lower()] if extras[p["id"]] is extra), None)


def _road(packet: Packet, rules: Rules, book: Codebook) -> game.Road:
    roads = [book.names["extra"][extra["id"]] for extra in _caused_by("Road", rules, book)]
    return game.Road(
        move_cost=packet["move_cost"],
        move_mode=book.names["move_mode"][packet["move_mode"]],
        const=_yields(packet["constant"]),
        incr=_yields(packet["increment"]),
        bonus_pct=_yields(packet["bonus"]),
        first_reqs=book.requirements(packet["first_reqs"]),
        integrates=frozenset(name for n, name in enumerate(roads) if packet["integrates"] >> n & 1),
        flags=book.members("road_flag", packet["flag_bits"]),
    )


def _bridged_over(
    extra: Packet, road: Packet | None, rules: Rules, book: Codebook
) -> frozenset[str]:
    if book.minor > 0:
        return book.members("extra", extra["bridges"])
    if road is None or "RequiresBridge" not in book.members("road_flag", road["flag_bits"]):
        return frozenset()
    extras = _caused_by("Road", rules, book)
    return frozenset(
        book.names["extra"][extras[other["id"]]["id"]]
        for other in rules["road"]
        if "PreventsOtherRoads" in book.members("road_flag", other["flag_bits"])
    )


def _building(name: str, packet: Packet, book: Codebook) -> game.Building:
    return game.Building(
        name,
        genus=book.names["genus"][packet["genus"]],
        cost=packet["cost"],
        upkeep=packet["upkeep"],
        reqs=book.requirements(packet["reqs"]),
        obsolete_by=book.requirements(packet["obsolete_by"]),
        flags=book.members("building_flag", packet["flag_bits"]),
    )


def _unit_type(name: str, packet: Packet, rules: Rules, book: Codebook) -> game.UnitType:
    names = book.names
    [unit_class] = (p for p in rules["unit_class"] if p["id"] == packet["class_id"])
    unreachable = {
        names["unit_class"][p["id"]]
        for p in rules["unit_class"]
        if "Unreachable" in book.members("class_flag", p["flag_bits"])
    }
    stealth = ["Partial_Invis"] if packet.get("layer") else []  # a flag until 3.1
    career = packet if packet["ranks"] else rules["basics"][0]
    return game.UnitType(
        name,
        **_own(game.UnitType, packet),
        unit_class=names["unit_class"][packet["class_id"]],
        class_flags=book.members("class_flag", unit_class["flag_bits"]),
        upkeep={names["output"][n]: amount for n, amount in enumerate(packet["keep"]) if amount},
        moves=packet["move_rate"] // rules["movement"][0]["move_fragments"],
        cargo=book.members("unit_class", packet["carries"]),
        targets=book.members("unit_class", packet["reaches"]) & unreachable,
        non_native_def_pct=unit_class["off_ground"],
        flags=book.members("unit_flag", packet["flag_bits"]).union(stealth),
        roles=book.members("role", packet["role_bits"]),
        reqs=_unit_requirements(packet, book),
        obsolete_by=names["unit_type"].get(packet["successor"]),
        veteran_levels=tuple(
            map(game.VeteranLevel, map(rule_name, career["ranks"]), career["power"], career["pace"])
        ),
        bonuses=tuple(
            game.CombatBonus(
                names["unit_flag"][p["flag"]], names["combat_bonus"][p["type"]], p["value"]
            )
            for p in rules["bonus"]
            if p["unit_type"] == packet["id"]
        ),
    )


def _unit_requirements(packet: Packet, book: Codebook) -> tuple[game.Requirement, ...]:
    """Older versions have a field for each of a unit type's tech, government and building."""
    fields = {"tech": "Tech", "government": "Gov", "building": "Building"}
    named = [
        game.Requirement(kind, name, "City" if kind == "Building" else "Player")
        for field, kind in fields.items()
        if (name := book.names[field].get(packet.get(field, -1)))
    ]
    return (*named, *book.requirements(packet.get("needs", ())))


def _tech(name: str, packet: Packet, book: Codebook) -> game.Tech:
    reqs = book.requirements(packet["reqs"])
    # The server puts a tech's two parents first among its requirements.
    parents = [req for req in reqs[:2] if req == game.Requirement("Tech", req.name, "Player")]
    return game.Tech(
        name,
        parents=tuple(req.name for req in parents),
        root=book.names["tech"].get(packet["root"]),
        reqs=tuple(req for req in reqs if req not in parents),
        cost=packet["centibulbs"] // 100,
        cost_hundredths=packet["centibulbs"] % 100,
        flags=book.members("tech_flag", packet["flag_bits"]),
    )


def _effect(packet: Packet, book: Codebook) -> game.Effect:
    return game.Effect(
        book.names["effect"][packet["type"]],
        packet["value"],
        book.requirements(packet["reqs"]),
        book.names["multiplier"][packet["multiplier"]] if packet["scaled"] else None,
    )


def _yields(outputs: tuple[int, ...]) -> game.Yields:
    return game.Yields(*outputs[:3])
