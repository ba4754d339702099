"""Analogy and the opponent model."""

from freeciv_tms.learning._analogy.descriptions import AnalogyError, Description, Skolem
from freeciv_tms.learning._analogy.macfac import retrieve
from freeciv_tms.learning._analogy.seql import Generalisation, generalise
from freeciv_tms.learning._analogy.sme import Analogy, match
from freeciv_tms.learning._opponents.chronicle import Chronicle, OpponentError
from freeciv_tms.learning._opponents.lookout import Lookout, Prediction
from freeciv_tms.learning._opponents.opponents import OpponentModel
from freeciv_tms.learning._opponents.preferences import PreferenceModel
from freeciv_tms.learning._placement.cases import Case, CaseLibrary, LearningGoal
from freeciv_tms.learning._placement.learner import Learner

__all__ = [
    "Analogy",
    "AnalogyError",
    "Case",
    "CaseLibrary",
    "Chronicle",
    "Description",
    "Generalisation",
    "Learner",
    "LearningGoal",
    "Lookout",
    "OpponentError",
    "OpponentModel",
    "Prediction",
    "PreferenceModel",
    "Skolem",
    "generalise",
    "match",
    "retrieve",
]
