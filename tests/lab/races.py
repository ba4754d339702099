"""Small experiments that need no server. Workers import them from here."""

import os
import time
from pathlib import Path
from typing import ClassVar

import attrs

from freeciv_tms.lab import Paired, option


@attrs.frozen(kw_only=True)
class Race(Paired):
    """A hare, which is `lead` ahead on odd seeds and 2 more on even ones, against a tortoise."""

    name = "race"
    games = 4
    arms = ("hare", "tortoise")
    measures: ClassVar = {"distance": "more", "naps": "less"}
    published: ClassVar = {"distance": "[slow] and $steady$"}

    lead: int = option(1, "The hare's lead.", least=0)
    stumbles: str = option("", "The arm that raises on seed 2, or 'all'.", shapes_trials=False)
    dies: bool = option(False, "The hare's process dies on seed 2.")
    pause: float = option(0.0, "Seconds that a game takes.")
    course: Path | None = option(None, "A file that the race depends on.")

    def play(self, seed, arm):
        time.sleep(self.pause)
        if self.stumbles == "all" or (arm, seed) == (self.stumbles, 2):
            raise RuntimeError("a rabbit hole")
        if self.dies and (arm, seed) == ("hare", 2):
            os._exit(1)
        lead = self.lead + 2 * (seed % 2 == 0) if arm == "hare" else 0
        return {"distance": 10 * seed + lead, "naps": seed * (arm == "hare"), "pid": os.getpid()}
