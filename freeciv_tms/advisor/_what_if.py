"""What an action would change, and whether it is legal."""

from collections.abc import Iterable
from typing import Any

import attrs

from freeciv_tms.advisor._decide.proposals import Proposals, action_json
from freeciv_tms.advisor._models import first_works
from freeciv_tms.economy import CityReport, Economy, Forecast
from freeciv_tms.engine import ANY, Fact, KnowledgeBase, sentence
from freeciv_tms.facts import (
    Action,
    Barred,
    Bought,
    Build,
    Building,
    Buy,
    CanBuild,
    CanTrain,
    ChangeTerrain,
    City,
    Clean,
    CostToBuy,
    HasBuilding,
    Improve,
    ImproveAndMove,
    ImproveTwice,
    MissingBuilding,
    MissingTech,
    Obsolete,
    Plan,
    Producing,
    ReplacedBy,
    Research,
    Revolution,
    SetRates,
    Train,
    UnitType,
    WonderBuilt,
)
from freeciv_tms.game import Game

_UNHEARD_OF = "No city can produce it."


@attrs.frozen(kw_only=True, repr=False)
class WhatIf:
    """What an action would change, with the citizens where they are.

    `before` and `after` are the figures of the action's city, if it has one, and `changed` those of
    every city that differs. `obstacle` says why the action is not legal now, if it is not.
    `ahead`, if turns were asked for, is the forecast without the action and with it ordered now.
    """

    action: Action
    obstacle: str | None
    before: CityReport | None
    after: CityReport | None
    changed: tuple[tuple[CityReport, CityReport], ...]
    appeared: Proposals
    vanished: Proposals
    ahead: tuple[Forecast, Forecast] | None = None

    @property
    def legal(self) -> bool:
        """Whether the action could be begun now."""
        return self.obstacle is None

    def to_json(self) -> dict[str, Any]:
        """As `freeciv-tms whatif --json` prints it."""
        ahead = zip(("without", "with"), self.ahead or (), strict=False)
        forecasts = {name: each.to_json() for name, each in ahead}
        return {
            "action": action_json(self.action),
            "legal": self.legal,
            "obstacle": self.obstacle,
            "before": self.before and self.before.to_json(),
            "after": self.after and self.after.to_json(),
            "appeared": [each.to_json() for each in self.appeared],
            "vanished": [each.to_json() for each in self.vanished],
            **({"ahead": forecasts} if forecasts else {}),
        }

    def __repr__(self) -> str:
        return (
            f"<WhatIf we {self.action}: {len(self.changed)} of our cities would change,"
            f" {len(self.appeared)} plans appear, {len(self.vanished)} vanish>"
        )

    def __str__(self) -> str:
        lines = [f"If we {self.action}:"]
        if self.obstacle:
            lines.append(f"  Not legal now: {self.obstacle}")
        lines += [f"  {old.name}: {_changes(old, new)}" for old, new in self.changed]
        if not self.changed:
            lines.append("  No city's figures change.")
        lines += [f"  + {each.action}" for each in self.appeared]
        lines += [f"  - {each.action}" for each in self.vanished]
        if self.ahead:
            lines += _differences(*self.ahead)
        return "\n".join(lines)


def _differences(without: Forecast, ordered: Forecast) -> list[str]:
    old, new = without.game.player.gold, ordered.game.player.gold
    lines = [f"    gold {old} -> {new}"] * (old != new)
    changes = [(event, "no longer: ") for event in without.events if event not in ordered.events]
    changes += [(event, "") for event in ordered.events if event not in without.events]
    changes.sort(key=lambda change: change[0].turn)
    lines += [f"    turn {event.turn}: {prefix}{event.text}" for event, prefix in changes]
    return [
        f"  By turn {ordered.game.turn}:",
        *(lines or ["    The same events, and as much gold."]),
    ]


def _changes(old: CityReport, new: CityReport) -> str:
    def figures(report: CityReport) -> dict[str, int]:
        outputs, moods = report.surplus._asdict(), report.citizens._asdict()
        return {"size": report.size, **outputs, **moods, "pollution": report.pollution}

    before, after = figures(old), figures(new)
    moved = [f"{name} {n} -> {after[name]}" for name, n in before.items() if n != after[name]]
    return ", ".join(moved) or "the same surplus"


def obstacle(game: Game, kb: KnowledgeBase, action: Action) -> str | None:
    """Why the action cannot be begun now, or None if it can."""
    match action:
        case Build(city, building) if CanBuild(city, building) not in kb:
            bars = [HasBuilding(city, building), Obsolete(city, building), *_lacks(city, building)]
            if game.ruleset.buildings[building].genus == "SmallWonder":
                return _first(kb, bars)  # One that stands elsewhere, like the palace, can be moved.
            return _first(kb, [bars[0], WonderBuilt(building), *bars[1:]]) or _UNHEARD_OF
        case Train(city, kind) if CanTrain(city, kind) not in kb:
            newer = (ReplacedBy(kind, each.unit_type) for each in kb.query(CanTrain(city, ANY)))
            return _first(kb, [*_lacks(city, kind), *newer, ReplacedBy(kind, ANY)]) or _UNHEARD_OF
        case Build(city, item) | Train(city, item) if Producing(city, item) not in kb:
            return _first(kb, [Bought(city)])
        case Buy() if Plan(action) not in kb and not _affordable(kb, action):
            return "It cannot be bought now, or the treasury cannot pay for it."
        case Improve() | ImproveTwice() | ImproveAndMove() | Clean() | ChangeTerrain():
            if not first_works(game, action):
                return f"No worker of ours may do that at {action.tile}."
        case SetRates() if max(attrs.astuple(action)) > (cap := Economy(game).max_rate):
            return f"{game.player.government} allows no rate above {cap}%."
        case Research(tech) if tech in game.player.techs:
            return f"We know {tech} already."
        case Revolution(government) if government == game.player.government:
            return f"Our government is {government} already."
        case Revolution(government) if not game.meets(game.ruleset.governments[government].reqs):
            return f"We have not met the requirements of {government}."
    return None


def _lacks(city: City, item: Building | UnitType) -> list[Fact]:
    return [MissingTech(item, ANY), MissingBuilding(city, item, ANY), Barred(city, item, ANY)]


def _first(kb: KnowledgeBase, patterns: Iterable[Fact]) -> str | None:
    return next((sentence(fact) for pattern in patterns for fact in kb.query(pattern)), None)


def _affordable(kb: KnowledgeBase, action: Buy) -> bool:
    return bool(kb.query(CostToBuy(action.city, action.item, ANY)))
