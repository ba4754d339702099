"""Analogy and the opponent model."""

from freeciv_tms.learning._descriptions import AnalogyError, Description, Skolem
from freeciv_tms.learning._macfac import retrieve
from freeciv_tms.learning._seql import Generalisation, generalise
from freeciv_tms.learning._sme import Analogy, match

__all__ = [
    "Analogy",
    "AnalogyError",
    "Description",
    "Generalisation",
    "Skolem",
    "generalise",
    "match",
    "retrieve",
]
