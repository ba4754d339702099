"""What techs cost to learn and to keep, as common/research.c has it."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from freeciv_tms.game._ruleset.keywords import FUTURE_TECH

if TYPE_CHECKING:
    from freeciv_tms.game._game import Game
    from freeciv_tms.game._pieces import Player, Rival
    from freeciv_tms.game._ruleset.ruleset import Tech

_BY_COUNT = "Civ I|II"  # the style of cost in which each tech is dearer than the last
_SLOW_LEARNERS = {"Handicapped": 250, "Restricted": 250, "Novice": 250}  # an AI's cost, in percent


def bulbs_to(game: Game, tech: str) -> int:
    """The cost of the tech and of those missing before it, less the bulbs gathered for any."""
    player = game.player
    path = (tech,) if tech == FUTURE_TECH else game.ruleset.path_to(tech)
    missing = [name for name in path if name not in player.techs]
    total = sum(_told_or_reckoned(game, name, step) for step, name in enumerate(missing))
    return max(0, total - (player.bulbs if player.researching in missing else 0))


def _told_or_reckoned(game: Game, tech: str, step: int) -> int:
    if not step and tech in game.player.tech_costs:
        return game.player.tech_costs[tech]
    key = "tech cost", tech, step
    if key not in game._memo:
        game._memo[key] = cost(game, tech, game.rivals.values(), step)
    bulbs: int = game._memo[key]
    return bulbs


def cost(game: Game, tech: str, others: Iterable[Player | Rival], step: int = 0) -> int:
    """The bulbs for one tech, once `step` more are known, less what leaks from the others."""
    rules = game.ruleset.parameters
    if rules.tech_cost_style == _BY_COUNT or tech == FUTURE_TECH:
        bulbs: float = rules.base_tech_cost * (_count(game.player) + step)
    else:
        bulbs = _listed(game.ruleset.techs[tech])
    bulbs *= game.effect("Tech_Cost_Factor") or 1
    if rules.tech_leakage != "None":
        counted = [
            other
            for other in others
            if other.is_alive and not (other.barbarian and rules.tech_leakage == "Normal Players")
        ]
        knowing = sum(_leaks(game, other, tech) for other in counted)
        bulbs -= min(bulbs, bulbs * knowing * game.settings.techleak / (len(counted) + 1) / 100)
    return max(1, int(bulbs * _handicap(game.player) / 100.0 * (game.settings.sciencebox / 100.0)))


def _leaks(game: Game, other: Player | Rival, tech: str) -> bool:
    if tech == FUTURE_TECH:  # of which an embassy does not tell
        return getattr(other, "future_techs", 0) > game.player.future_techs
    return tech in (other.techs or ())


def upkeep(game: Game) -> int:
    """The player's share of the bulbs that the known techs take each turn."""
    rules, player = game.ruleset.parameters, game.player
    if rules.tech_upkeep_style == "None":
        return 0
    count, future = _count(player), player.future_techs
    if rules.tech_cost_style == _BY_COUNT:
        bulbs: float = rules.base_tech_cost * count * (count + 1) // 2
    else:
        bulbs = sum(_listed(t) for name, t in game.ruleset.techs.items() if name in player.techs)
        if future:
            bulbs += rules.base_tech_cost * (future * (2 * count + future + 1) + 2 * count) // 2
    bulbs *= game.effect("Tech_Cost_Factor") + _handicap(player) / 100.0
    bulbs *= game.settings.sciencebox / 100.0
    bulbs = bulbs / (1 + len(_colleagues(game))) / rules.tech_upkeep_divider
    bulbs -= game.effect("Tech_Upkeep_Free")
    return max(0, int(bulbs * (len(game.cities) if rules.tech_upkeep_style == "Cities" else 1)))


def _colleagues(game: Game) -> Collection[Rival]:
    """Those whose research is pooled with the player's."""
    pooled = "team_pooled_research" in game.settings.switches
    return [r for r in game.rivals.values() if pooled and r.is_alive and r.relation == "Team"]


def _count(player: Player) -> int:
    """The server counts the tech "None", which everybody knows."""
    return 1 + len(player.techs) + player.future_techs


def _listed(tech: Tech) -> float:
    return tech.cost + tech.cost_hundredths / 100


def _handicap(player: Player) -> int:
    return _SLOW_LEARNERS.get(player.ai_level or "", 100)
