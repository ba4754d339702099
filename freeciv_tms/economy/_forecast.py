"""A player's cities, treasury and research some turns ahead, with nobody giving orders."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import attrs

from freeciv_tms.economy._city import CityModel
from freeciv_tms.economy._economy import Economy
from freeciv_tms.economy._errors import EconomyError
from freeciv_tms.economy._events import Event, Risk
from freeciv_tms.economy._research import researched
from freeciv_tms.economy._tile_work import worked_on
from freeciv_tms.economy._turn_end import TurnEnd
from freeciv_tms.game import Game

MOST_TURNS = 20
"""By then most cities have run out of orders, and the forecast is of a game that nobody plays."""

_LASTING = ("blocked", "size limit", "disorder", "broke")  # told once, however long they last


@attrs.frozen(repr=False)
class Forecast:
    """The game now and after each turn to come, and what happens on the way."""

    games: tuple[Game, ...]
    events: tuple[Event, ...]

    @property
    def game(self) -> Game:
        """The game as it will be after the last of the turns."""
        return self.games[-1]

    @cached_property
    def risks(self) -> tuple[Risk, ...]:
        """The chances of plague and pollution, greatest first."""
        found = (risk for model in Economy(self.games[0]) for risk in _risks(self.games[0], model))
        return tuple(sorted(found, key=lambda risk: -risk.percent))

    def turns_until(self, event: Event) -> int:
        """1 for what happens as this turn ends."""
        return event.turn - self.games[0].turn

    def to_json(self) -> dict[str, Any]:
        """As `freeciv-tms forecast --json` prints it."""
        player = self.game.player
        return {
            "turn": self.game.turn,
            "gold": player.gold,
            "bulbs": player.bulbs,
            "researching": player.researching,
            "cities": [
                {
                    "id": id,
                    "name": city.name,
                    "size": city.size,
                    "food_stock": city.food_stock,
                    "shield_stock": city.shield_stock,
                    "buildings": sorted(city.buildings),
                }
                for id, city in sorted(self.game.cities.items())
            ],
            "events": [event.to_json() for event in self.events],
            "risks": [attrs.asdict(risk) for risk in self.risks],
        }

    def __repr__(self) -> str:
        first, last = self.games[0].turn, self.game.turn
        return f"<Forecast from turn {first} to {last}: {len(self.events)} events>"

    def __str__(self) -> str:
        return "\n".join(f"Turn {event.turn}: {event.text}" for event in self.events)


def forecast(game: Game, turns: int = 5, *, city: int | str | None = None) -> Forecast:
    """End 1 to 20 turns as the server would. What is random is assumed not to happen.

    Given a `city`, only that one goes on, which is quicker; the treasury and research stand still.
    """
    if not isinstance(game, Game):
        raise EconomyError(f"a forecast needs a Game, not a {type(game).__name__}")
    if not isinstance(turns, int) or not 1 <= turns <= MOST_TURNS:
        raise EconomyError(f"a forecast looks 1 to {MOST_TURNS} turns ahead, not {turns!r}")
    only = None if city is None else game.city(city).id
    games, events, before = [game], list[Event](), set[tuple[int | None, str]]()
    for _ in range(turns):
        game, happened = _next_turn(game, only)
        games.append(game)
        events += [event for event in happened if (event.city, event.text) not in before]
        before = {(event.city, event.text) for event in happened if event.kind in _LASTING}
    return Forecast(tuple(games), tuple(events))


def _next_turn(game: Game, only: int | None) -> tuple[Game, list[Event]]:
    ending = TurnEnd(Economy(game))
    ending.run(id for id in game.cities if only in (None, id))
    game, events = (
        attrs.evolve(ending.game, cities=ending.cities, turn=game.turn + 1),
        ending.events,
    )
    if only is None:
        if (gold := game.player.gold + ending.gold) < 0:
            text = "The treasury runs out, and buildings are sold or units disbanded."
            events.append(Event(game.turn, None, "broke", text))
        game, learnt = researched(_with_player(game, gold=max(0, gold)), ending.bulbs)
        events += [Event(game.turn, None, "tech", f"We learn {tech}.", tech) for tech in learnt]
    game, finished = worked_on(game)
    player = game.player
    if (new := player.target_government) and 0 <= player.revolution_finishes <= game.turn:
        game = _with_player(game, government=new, target_government=None)
        if new != player.government:
            events.append(Event(game.turn, None, "government", f"{new} begins.", new))
    elif 0 <= player.revolution_finishes < game.turn:
        game = _with_player(game, revolution_finishes=-1)
    return game, events + finished


def _with_player(game: Game, **changes: Any) -> Game:
    return attrs.evolve(game, player=attrs.evolve(game.player, **changes))


def _risks(game: Game, model: CityModel) -> Iterator[Risk]:
    city, rules, dirt = model.city, game.ruleset.parameters, model.report.pollution
    if rules.illness_on and (crowd := city.size - rules.illness_min_size) > 0:
        illness = int((1 - math.exp(-crowd / 10)) * 10 * rules.illness_base_factor)
        illness += dirt * rules.illness_pollution_factor // 100
        if (percent := min(999, illness * (100 - model.bonus("Health_Pct")) // 100) / 10) > 0:
            text = f"{city.name} runs a {percent:g}% risk of plague each turn."
            yield Risk(city.id, "plague", percent, text)
    if (percent := min(dirt, 100)) > 0:
        text = f"{city.name} runs a {percent}% risk of pollution each turn."
        yield Risk(city.id, "pollution", percent, text)
