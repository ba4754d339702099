"""What a player remembers of one rival.

A history is made from the latest sighting and the history before it, so it never holds the future.
"""

from typing import Self

import attrs

from freeciv_tms.learning._opponents.sightings import TREATIES, Entanglements, Sighting

RECENT = 5  # turns over which a change of attitude is judged


@attrs.frozen
class RivalHistory:
    now: Sighting
    recent: tuple[Sighting, ...] = ()  # the sightings before, oldest first
    entanglements: Entanglements | None = None  # as last known
    last_war: int | None = None  # the last earlier turn in which we saw it at war with us

    @classmethod
    def of(cls, now: Sighting, before: "RivalHistory | None" = None) -> Self:
        if before is None:
            return cls(now, entanglements=now.entanglements)
        earlier = (*before.recent, before.now)
        return cls(
            now,
            tuple(seen for seen in earlier if seen.turn >= now.turn - RECENT) or earlier[-1:],
            now.entanglements or before.entanglements,
            before.now.turn if before.now.relation == "War" else before.last_war,
        )

    @property
    def has_declared(self) -> bool:
        """Whether the rival has declared war since the last sighting."""
        if not self.recent or self.now.relation != "War":
            return False
        was = self.recent[-1]
        if was.relation not in TREATIES or was.lapses_by(self.now.turn):
            return False
        if was.attitude is None or self.now.attitude is None:
            return True
        # Nothing that we see says who broke the treaty. But Freeciv's AI loses about 125 love for
        # a player that it turns on, and 400 for one that turns on it (daidiplomacy.c).
        as_aggressor, as_victim = min(was.attitude, -1) - 125, min(was.attitude - 400, -1)
        return abs(self.now.attitude - as_aggressor) <= abs(self.now.attitude - as_victim)
