"""Counting each city's turns of celebration and of disorder, which older servers do not send.

The count follows the server's from the first turn that we see. A streak that was under way before
then is taken to have just begun.
"""

from typing import NamedTuple

from freeciv_tms.client._delta import Memory, Packet


class Streak(NamedTuple):
    rapture: int = 0
    anarchy: int = 0
    was_happy: bool = False


class Streaks:
    """The streak of each city, and the cities whose streak the last count changed."""

    def __init__(self) -> None:
        self._turn: int | None = None
        self._streaks: dict[int, Streak] = {}
        self.changed: set[int] = set()

    def of(self, city: int) -> Streak:
        return self._streaks.get(city, Streak())

    def count(self, turn: int | None, cities: Memory) -> None:
        """Take in the cities as the end of a turn has left them."""
        if turn == self._turn:
            return
        new = {id: self._next(packet) for id, packet in cities.items() if id is not None}
        self.changed = {id for id, streak in new.items() if streak != self.of(id)}
        self._turn, self._streaks = turn, new

    def _next(self, city: Packet) -> Streak:
        old, happy = self.of(city["id"]), city["was_happy"]
        celebrated = happy and (old.was_happy or self._turn is None)
        rioted = city["happy"][-1] < city["unhappy"][-1] + 2 * city["angry"][-1]
        return Streak(old.rapture + 1 if celebrated else 0, old.anarchy + 1 if rioted else 0, happy)
