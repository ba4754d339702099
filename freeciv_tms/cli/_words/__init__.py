"""Advice in a player's words, for every command and page.

Facts, actions and JSON name units by id and tiles by the save's coordinates. A player knows
neither, so what is shown to one passes through here.
"""

from freeciv_tms.cli._words.english import capital, counted, listed
from freeciv_tms.cli._words.outcomes import duration, outcome
from freeciv_tms.cli._words.proofs import MOST_LINES, Line, outline, proof
from freeciv_tms.cli._words.sentences import Words, specialists

__all__ = [
    "MOST_LINES",
    "Line",
    "Words",
    "capital",
    "counted",
    "duration",
    "listed",
    "outcome",
    "outline",
    "proof",
    "specialists",
]
