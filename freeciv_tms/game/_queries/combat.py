"""The odds of a fight, worked out as in Freeciv's common/combat.c, with its roundings."""

from __future__ import annotations

from collections.abc import Iterable
from math import comb
from typing import TYPE_CHECKING, NamedTuple

import attrs

from freeciv_tms._hints import did_you_mean
from freeciv_tms._rounding import divided_up
from freeciv_tms.game._errors import NotFound
from freeciv_tms.game._queries.others import city_on, game_of
from freeciv_tms.game._queries.requirements import is_native

if TYPE_CHECKING:
    from freeciv_tms.game._game import Game
    from freeciv_tms.game._grid import Position
    from freeciv_tms.game._pieces import Unit
    from freeciv_tms.game._ruleset.ruleset import UnitType

_POWER_FACTOR = 10


class _Fighter(NamedTuple):
    power: int
    hp: int
    firepower: int


def attack_odds(
    game: Game, attacker: Unit, position: Position, defenders: Iterable[Unit] | None
) -> float:
    """The chance of killing the defender that the server would choose."""
    position = position[0], position[1]
    if defenders is None:
        stack = [unit for unit in game.units_at(position) if unit.owner != attacker.owner]
    else:
        stack = [attrs.evolve(unit, position=position) for unit in defenders]
    if not stack or why_no_fight(game, attacker, position, stack):
        return 0.0
    able = [
        unit
        for unit in stack
        if _can_reach(game, attacker, unit) and can_stand(game, type_of(game, unit), position)
    ]
    if not able:
        return 0.0
    # A unit whose loss would end the game is the last to defend, unless it would die anyway.
    if not _stack_dies(game, position):
        able = [unit for unit in able if "GameLoss" not in type_of(game, unit).flags] or able
    fights = [_fight(game, attacker, defender) for defender in able]
    hardest = min(fights, key=lambda fight: _win_chance(*fight))
    rounds = game_of(game, attacker.owner).effect(
        "Combat_Rounds", tile=attacker.position, unit=attacker
    )
    return _win_chance(*hardest, rounds)


def why_no_fight(game: Game, attacker: Unit, position: Position, stack: list[Unit]) -> str | None:
    """What keeps a unit from fighting these on their tile, whatever the ruleset's enablers say."""
    kind = type_of(game, attacker)
    if not kind.attack:
        return f"{kind.name} has no attack strength"
    if position not in game.map.tiles:
        return f"{position} has never been seen"
    reaches_out = "AttackNonNative" in kind.class_flags and "Only_Native_Attack" not in kind.flags
    if not reaches_out and not is_native(game, kind, position):
        return f"{kind.name} cannot attack into {game.map.tiles[position].terrain}"
    exposed = [unit for unit in stack if unit.transported_by is None]
    beyond = [unit for unit in exposed if not _can_reach(game, attacker, unit)]
    shields = "unreachableprotects" in game.settings.switches and any(
        "NeverProtects" not in type_of(game, unit).flags for unit in beyond
    )
    if beyond and (shields or beyond == exposed):
        return f"{kind.name} cannot reach {beyond[0].type}"
    return None


def can_stand(game: Game, kind: UnitType, position: Position) -> bool:
    """Whether a unit of this type can be on a tile without being carried."""
    if is_native(game, kind, position):
        return True
    return game.city_at(position) is not None and (
        "BuildAnywhere" in kind.class_flags
        or any(is_native(game, kind, near) for near in game.map.grid.neighbours(position))
    )


def type_of(game: Game, unit: Unit) -> UnitType:
    """A unit's type. One that a caller has made up may be misspelt, which raises `NotFound`."""
    types = game.ruleset.unit_types
    if unit.type not in types:
        raise NotFound(f"there is no unit type {unit.type!r}{did_you_mean(unit.type, types)}")
    return types[unit.type]


def _can_reach(game: Game, attacker: Unit, defender: Unit) -> bool:
    kind, extras = type_of(game, defender), game.ruleset.extras
    return (
        "Unreachable" not in kind.class_flags
        or kind.unit_class in type_of(game, attacker).targets
        or game.city_at(defender.position) is not None
        or any(
            "Base" in extras[name].causes and kind.unit_class in extras[name].native_to
            for name in game.map.tiles[defender.position].extras
        )
    )


def _stack_dies(game: Game, position: Position) -> bool:
    extras = [game.ruleset.extras[name] for name in game.map.tiles[position].extras]
    sheltered = game.city_at(position) or any("NoStackDeath" in extra.flags for extra in extras)
    return game.settings.killstack and not sheltered


def _fight(game: Game, attacker: Unit, defender: Unit) -> tuple[_Fighter, _Fighter]:
    position = defender.position
    walls = game_of(game, defender.owner).effect(
        "Defend_Bonus", city=city_on(game, position), tile=position, unit=attacker.type
    )
    hits, hits_back = _firepowers(game, attacker, defender, walls)
    return (
        _Fighter(_attack_power(game, attacker, position), attacker.hp, hits),
        _Fighter(_defence_power(game, attacker, defender, walls), defender.hp, hits_back),
    )


def _ranked(strength: int, kind: UnitType, unit: Unit) -> int:
    level = kind.veteran_levels[min(unit.veteran, len(kind.veteran_levels) - 1)]
    return strength * _POWER_FACTOR * level.power_pct // 100


def _attack_power(game: Game, attacker: Unit, position: Position) -> int:
    kind, rules = type_of(game, attacker), game.ruleset.parameters
    power = _ranked(kind.attack, kind, attacker)
    if rules.tired_attack and 0 < attacker.moves_left < rules.move_fragments:
        power = power * attacker.moves_left // rules.move_fragments
    in_full = game.ruleset.version >= (3, 2)  # earlier versions tell the effect only the type
    bonus = game_of(game, attacker.owner).effect(
        "Attack_Bonus",
        city=city_on(game, position),
        tile=position,
        unit=attacker if in_full else attacker.type,
        action="Attack" if in_full else None,
    )
    return power * (100 + bonus) // 100


def _defence_power(game: Game, attacker: Unit, defender: Unit, walls: int) -> int:
    kind, enemy, position = type_of(game, defender), type_of(game, attacker), defender.position
    power = _ranked(kind.defense, kind, defender)
    if "TerrainDefense" in kind.class_flags:
        terrain = game.ruleset.terrains[game.map.tiles[position].terrain]
        power = power * (100 + terrain.defense_pct) // 100
    if not is_native(game, kind, position):
        power = power * kind.non_native_def_pct // 100
    multiplier = _percent(kind, enemy, "DefenseMultiplier")
    scramble = _bonus(kind, enemy, "CityDefensePct") if game.city_at(position) else 0
    if scramble:  # it takes the place of the city's own defences
        power = power * multiplier * (100 + scramble) // 10000
    else:
        power = max(0, power * multiplier // 100 * (100 + walls) // 100)
    power = power * 100 // _percent(enemy, kind, "DefenseDivider")
    power += power * _cover(game, kind, position) // 100
    return power * (100 + _fortification(game, defender)) // 100


def _bonus(kind: UnitType, enemy: UnitType, type: str) -> int:
    return sum(
        each.value for each in kind.bonuses if each.type == type and each.flag in enemy.flags
    )


def _percent(kind: UnitType, enemy: UnitType, type: str) -> int:
    """A bonus that rulesets give either in whole multiples or in percent."""
    return 100 + 100 * _bonus(kind, enemy, type) + _bonus(kind, enemy, f"{type}Pct")


def _cover(game: Game, kind: UnitType, position: Position) -> int:
    """The percentage that extras add. Natural ones, such as rivers, multiply with built ones."""
    extras = [game.ruleset.extras[name] for name in game.map.tiles[position].extras]
    usable = [extra for extra in extras if kind.unit_class in extra.native_to]
    natural = sum(extra.defense_pct for extra in usable if "NaturalDefense" in extra.flags)
    built = sum(extra.defense_pct for extra in usable) - natural
    return (100 + natural) * (100 + built) // 100 - 100


def _fortification(game: Game, defender: Unit) -> int:
    kind, city = type_of(game, defender), city_on(game, defender.position)
    if game.ruleset.version >= (3, 1):
        return game_of(game, defender.owner).effect(
            "Fortify_Defense_Bonus", city=city, tile=defender.position, unit=defender
        )
    able = "CanFortify" in kind.class_flags and "Cant_Fortify" not in kind.flags
    return 50 if able and (city or defender.activity == "fortified") else 0


def _firepowers(game: Game, attacker: Unit, defender: Unit, walls: int) -> tuple[int, int]:
    ours, theirs, rules = type_of(game, attacker), type_of(game, defender), game.ruleset.parameters
    hits, hits_back = ours.firepower, theirs.firepower
    in_city = game.city_at(defender.position) is not None
    if in_city and "CityBuster" in ours.flags:
        hits *= 2
    if walls > 0 and "BadWallAttacker" in ours.flags:
        hits = min(hits, rules.low_firepower_badwallattacker)
    if in_city and "BadCityDefender" in theirs.flags:
        hits, hits_back = hits * 2, min(hits_back, rules.low_firepower_pearl_harbour)
    if _bonus(ours, theirs, "LowFirepower") or _bonus(ours, theirs, "Firepower1"):
        hits_back = min(hits_back, rules.low_firepower_combat_bonus)
    if _is_bombardment(game, attacker, defender):
        low = rules.low_firepower_nonnat_bombard
        hits, hits_back = min(hits, low), min(hits_back, low)
    return hits, hits_back


def _is_bombardment(game: Game, attacker: Unit, defender: Unit) -> bool:
    """Whether neither could go where the other is, as when a ship fires on the shore."""
    ours, theirs = type_of(game, attacker), type_of(game, defender)
    if game.ruleset.version >= (3, 1) and "NonNatBombardTgt" not in theirs.class_flags:
        return False
    return not is_native(game, ours, defender.position) and not (
        can_stand(game, theirs, attacker.position) and is_native(game, ours, attacker.position)
    )


def _win_chance(attacker: _Fighter, defender: _Fighter, rounds: int = 0) -> float:
    """The chance of landing the last blow needed, within so many rounds if they are limited."""
    if attacker.power <= 0 or attacker.firepower <= 0:
        return 0.0
    if defender.power <= 0 or defender.firepower <= 0:
        return 1.0
    hit = attacker.power / (attacker.power + defender.power)
    needed = max(1, divided_up(defender.hp, attacker.firepower))
    bearable = divided_up(attacker.hp, defender.firepower) - 1
    if rounds > 0:
        bearable = min(bearable, rounds - needed)
    ways = (comb(needed - 1 + lost, lost) * (1 - hit) ** lost for lost in range(bearable + 1))
    return min(1.0, hit**needed * sum(ways))
