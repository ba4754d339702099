"""A forecast on the terminal."""

from itertools import groupby

from freeciv_tms.cli._shared.screen import Cell, Screen
from freeciv_tms.economy import Forecast

_RISKS = 5
_BAD = ("famine", "disorder", "revolt", "broke", "disbanded")


def show_forecast(screen: Screen, ahead: Forecast) -> None:
    now, then = ahead.games[0], ahead.game
    heading = f"{now.player.name}, from turn {now.turn} to {then.turn}, if nobody gives an order"
    screen.say(heading, style="bold")
    for turn, events in groupby(ahead.events, key=lambda event: event.turn):
        screen.say(f"Turn {turn}", style="bold")
        for event in events:
            screen.say(f"  {event.text}", style="red" * (event.kind in _BAD))
    research = f" towards {then.player.researching}" if then.player.researching else ""
    gold = _change(now.player.gold, then.player.gold)
    screen.say(
        f"\nAt turn {then.turn}: gold {gold}, {then.player.bulbs} bulbs{research}", style="bold"
    )
    rows: list[list[Cell]] = [
        [
            city.name,
            _change(now.cities[id].size, city.size),
            city.food_stock,
            city.shield_stock,
            city.production.name if city.production else "(the server's choice)",
        ]
        for id, city in sorted(then.cities.items())
    ]
    if rows:
        screen.table(["City", "Size", "Food", "Shields", "Building"], rows)
    if ahead.risks:
        screen.say("\nAssumed not to happen", style="bold")
    for risk in ahead.risks[:_RISKS]:
        screen.say(f"  {risk.text}")
    if len(ahead.risks) > _RISKS:
        screen.say(f"  And {len(ahead.risks) - _RISKS} more, none greater.")


def _change(old: int, new: int) -> str:
    return str(new) if old == new else f"{old} -> {new}"
