"""A `Game` from CivRealm's observations, with a warning for everything that had to be assumed.

CivRealm numbers terrains, extras and buildings in its server's order, which is the stock ruleset's.
An observation holds no worked tiles or specialists; `_civrealm_citizens` works them out.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from freeciv_tms.bridges._civrealm_citizens import with_citizens_placed
from freeciv_tms.game import Game, ReadError, Ruleset, Settings, load_ruleset

Data = Mapping[Any, Any]

_NOBODY = 255
_SEEN = 2
_TECH_KNOWN = 2
_UNIT_KIND = 6
_DISORDER, _CELEBRATING = 1, 3
_RELATIONS = ("Armistice", "War", "Cease-fire", "Peace", "Alliance", "Never met", "Team")
_ALWAYS_ASSUMED = (
    "assumed that cities have no trade routes, worklists or foreign citizens",
    "assumed that every unit is idle, that all land is one continent, and that rivals lack wonders",
)


def from_civrealm(
    observation: Mapping[str, Any],
    info: Mapping[str, Any] | None = None,
    *,
    ruleset: str = "classic",
) -> Game:
    """The game in what CivRealm's `reset` or `step` returned. Its `warnings` list the assumptions.

    `info` gives the turn and, through the actions on offer, the tiles that each city works.
    """
    rules = load_ruleset(ruleset, version=(3, 2))
    try:
        game = Game.from_dict(_description(observation, info or {}, rules))
        offered = _numbered((info or {}).get("available_actions", {}).get("city", {}))
        return with_citizens_placed(game, _numbered(observation["city"]), offered)
    except ReadError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise ReadError(
            f"this is not a CivRealm observation of a {ruleset} game ({error!r}); pass the whole"
            " observation of the base environment, not a wrapper's tensors, and name its ruleset"
        ) from error


def _numbered(part: Data) -> dict[int, Data]:
    """Keys are numbers, unless the observation has been through JSON."""
    return {int(key): value for key, value in part.items()}


def _description(observation: Data, info: Data, rules: Ruleset) -> dict[str, Any]:
    players, cities, units = (_numbered(observation[key]) for key in ("player", "city", "unit"))
    # Everyone else has an attitude towards us, if only a dash.
    (me,) = (number for number, player in players.items() if player["love"] is None)
    state, status = observation.get("rules", {}), observation["map"]["status"]
    relations = _numbered(observation.get("dipl", {}))
    return {
        "ruleset": rules.name,
        "version": "3.2",
        "turn": info.get("turn", state.get("turn", 1)),
        "year": state.get("year", 0),
        "grid": {"width": len(status), "height": len(status[0]), "wrap_x": True},
        "tiles": list(_tiles(observation["map"], rules)),
        "player": _player(me, players[me], _numbered(observation["tech"]), rules),
        "cities": [_city(city, rules) for city in cities.values() if city["owner"] == me],
        "units": [_unit(id, unit) for id, unit in units.items() if unit["owner"] == me],
        "rivals": [_rival(n, p, relations.get(n, {})) for n, p in players.items() if n != me],
        "foreign_cities": [_outline(city) for city in cities.values() if city["owner"] != me],
        "foreign_units": [_unit(id, unit) for id, unit in units.items() if unit["owner"] != me],
        "settings": {
            field.name: state[field.name]
            for field in attrs.fields(Settings)
            if type(field.default) is int and field.name in state
        },
        "exact": False,
        "warnings": [
            f"assumed Freeciv 3.2's {rules.name} ruleset, and a square map that wraps east to west",
            *_ALWAYS_ASSUMED,
        ],
    }


def _marked(bits: Iterable[Any], names: Iterable[str]) -> list[str]:
    return [name for bit, name in zip(bits, names, strict=False) if bit]


def _tiles(map: Data, rules: Ruleset) -> Iterable[dict[str, Any]]:
    terrains = list(rules.terrains)
    for y in range(len(map["status"][0])):
        for x in range(len(map["status"])):
            status, terrain = map["status"][x][y], map["terrain"][x][y]
            if status and terrain != _NOBODY:
                owner = map["tile_owner"][x][y]
                yield {
                    "position": (x, y),
                    "terrain": terrains[terrain],
                    "extras": _marked(map["extras"][x][y], rules.extras),
                    "owner": None if owner >= _NOBODY else owner,
                    "continent": -1 if rules.terrains[terrains[terrain]].oceanic else 1,
                    "seen": bool(status == _SEEN),
                }


def _player(number: int, player: Data, techs: dict[int, Data], rules: Ruleset) -> dict[str, Any]:
    def first(flag: str) -> str | None:
        return next((tech["name"] for tech in techs.values() if tech[flag]), None)

    return {
        "number": number,
        "name": player["name"],
        "government": list(rules.governments)[player["government"]],
        "gold": player["gold"],
        "rates": {rate: player[rate] for rate in ("tax", "luxury", "science")},
        "techs": [tech["name"] for tech in techs.values() if tech["inv_state"] == _TECH_KNOWN],
        "researching": first("is_researching"),
        "research_goal": first("is_tech_goal"),
        "bulbs": player["bulbs_researched"] or 0,
        "score": player["score"] or 0,
    }


def _rival(number: int, player: Data, diplomacy: Data) -> dict[str, Any]:
    state = diplomacy.get("diplomatic_state", -1)
    return {
        "number": number,
        "name": player["name"],
        "relation": _RELATIONS[state] if 0 <= state < len(_RELATIONS) else "Never met",
        "is_alive": bool(player["is_alive"]),
        "is_ai": player["love"] != "-",
    }


def _outline(city: Data) -> dict[str, Any]:
    known = {key: city[key] for key in ("id", "name", "owner", "size")}
    return {**known, "position": (city["x"], city["y"])}


def _city(city: Data, rules: Ruleset) -> dict[str, Any]:
    # Unit types are numbered on from the last building.
    making = [*rules.buildings, *rules.unit_types][city["production_value"]]
    return {
        **_outline(city),
        "specialists": {next(iter(rules.specialists)): city["size"]},  # until they are placed
        "buildings": _marked(city["improvements"], rules.buildings),
        "food_stock": city["food_stock"],
        "shield_stock": city["shield_stock"],
        "production": ("unit" if city["production_kind"] == _UNIT_KIND else "building", making),
        "radius_sq": city["city_radius_sq"],
        "was_happy": bool(city["state"] == _CELEBRATING),
        "rapture": int(city["state"] == _CELEBRATING),
        "anarchy": int(city["state"] == _DISORDER),
    }


def _unit(id: int, unit: Data) -> dict[str, Any]:
    return {
        "id": id,
        "type": unit["type_rule_name"],
        "owner": unit["owner"],
        "position": (unit["x"], unit["y"]),
        "hp": unit["health"],
        "veteran": int(unit["veteran"]),
        "home": unit["home_city"] if unit["home_city"] > 0 else None,
        "moves_left": max(unit["moves_left"], 0),
    }
