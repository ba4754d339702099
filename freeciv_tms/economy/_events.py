"""What a forecast foresees, and what it leaves to chance."""

from typing import Any, Literal

import attrs

EventKind = Literal[
    "finished", "blocked", "disbanded", "celebration", "growth", "size limit", "famine",
    "disorder", "revolt", "broke", "tech", "government", "tile work",
]  # fmt: skip


@attrs.frozen
class Event:
    """Something that will have happened when `turn` begins, in the city with this id if any.

    `subject` is the building, unit type, tech, government, extra or terrain that it is about.
    """

    turn: int
    city: int | None
    kind: EventKind
    text: str
    subject: str | None = None

    def to_json(self) -> dict[str, Any]:
        """As `freeciv-tms forecast --json` lists it."""
        return {"turn": self.turn, "city": self.city, "kind": self.kind, "text": self.text}


@attrs.frozen
class Risk:
    """A chance that a city runs each turn as it now stands. A forecast assumes that it is lucky."""

    city: int
    kind: Literal["plague", "pollution"]
    percent: float
    text: str
