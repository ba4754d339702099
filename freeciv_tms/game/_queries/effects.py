"""Summing effects quickly.

Most requirements of an effect concern only the player and the output. Those are judged once for a
game, which leaves a constant and a few open effects to be judged for each city or tile.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from freeciv_tms.game._queries.requirements import is_known, meets, test_for
from freeciv_tms.game._queries.target import Target, Test
from freeciv_tms.game._ruleset.keywords import TILE_ACTIONS

if TYPE_CHECKING:
    from freeciv_tms.game._game import Game
    from freeciv_tms.game._ruleset.ruleset import (
        Building,
        Effect,
        Extra,
        Government,
        Requirement,
        Requirements,
        Ruleset,
        Specialist,
        UnitType,
    )

Tests = tuple[tuple[Test, bool], ...]
OpenEffects = tuple[tuple[int, Tests], ...]

_WIDE_RANGES = frozenset({"Player", "Team", "Alliance", "World"})


def narrowed(
    game: Game, type: str, output: str | None, specialist: str | None
) -> tuple[int, OpenEffects]:
    """What is certain of an effect type for this player, and the effects still to be judged."""
    key = type, output, specialist
    found: tuple[int, OpenEffects] | None = game._memo.get(key)
    if found is None:
        target, certain, still_open = Target(game), 0, []
        for effect, wide, local in _split(game, type, output, specialist):
            if not meets(target, wide):
                continue
            if local:
                still_open.append((_scaled(game, effect), local))
            else:
                certain += _scaled(game, effect)
        found = game._memo[key] = certain, tuple(still_open)
    return found


def total(target: Target, effects: OpenEffects) -> int:
    """The sum of those open effects that apply to the target."""
    amount = 0
    for value, tests in effects:
        for test, present in tests:
            if test(target) is not present:
                break
        else:
            amount += value
    return amount


def unknown_requirements(ruleset: Ruleset, types: Iterable[str]) -> tuple[str, ...]:
    """A warning for each requirement of these effects, or of things to build, that is unknown."""
    effects = [(f"an effect {type}", e.reqs) for type in types for e in ruleset.effects_of(type)]
    things: list[Building | UnitType | Extra | Government | Specialist] = [
        *ruleset.buildings.values(),
        *ruleset.unit_types.values(),
        *ruleset.extras.values(),
        *ruleset.governments.values(),
        *ruleset.specialists.values(),
    ]
    holders = [
        *effects,
        *((thing.name, thing.reqs) for thing in things),
        *((f"the end of {each.name}", each.obsolete_by) for each in ruleset.buildings.values()),
        *(
            (e.action, e.actor_reqs + e.target_reqs)
            for e in ruleset.enablers
            if e.action in TILE_ACTIONS
        ),
    ]
    warnings = (
        f"{holder} is left out: its requirement {req.kind} {req.name!r}"
        f" at range {req.range} is not known to this release"
        for holder, reqs in holders
        for req in reqs
        if not is_known(req)
    )
    return tuple(dict.fromkeys(warnings))


def _split(
    game: Game, type: str, output: str | None, specialist: str | None
) -> list[tuple[Effect, Requirements, Tests]]:
    """The effects for this output and specialist, with their wide and their local requirements."""
    ruleset, key = game.ruleset, (type, output, specialist)
    if key not in ruleset._memo:
        target, parts = Target(game, output=output, specialist=specialist), []
        for effect in ruleset.effects_of(type):
            fixed = [req for req in effect.reqs if req.kind in ("OutputType", "Specialist")]
            if meets(target, fixed):
                rest = [req for req in effect.reqs if req not in fixed]
                wide = tuple(req for req in rest if _is_about_player(ruleset, req))
                local = tuple((test_for(req), req.present) for req in rest if req not in wide)
                parts.append((effect, wide, local))
        ruleset._memo[key] = parts
    found: list[tuple[Effect, Requirements, Tests]] = ruleset._memo[key]
    return found


def _is_about_player(ruleset: Ruleset, req: Requirement) -> bool:
    # A wonder reaches the whole nation, yet something in one city can make it obsolete there.
    building = ruleset.buildings.get(req.name) if req.kind == "Building" else None
    ranges = {req.range, *(cause.range for cause in (building.obsolete_by if building else ()))}
    return ranges <= _WIDE_RANGES


def _scaled(game: Game, effect: Effect) -> int:
    if effect.multiplier is None:
        return effect.value
    policy = game.ruleset.multipliers[effect.multiplier]
    setting = game.player.policies.get(policy.name, policy.default)
    return int(effect.value * (setting + policy.offset) * policy.factor / 100)
