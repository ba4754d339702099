"""Analogy and the opponent model."""

from freeciv_tms.learning._cases import Case, CaseLibrary, LearningGoal
from freeciv_tms.learning._chronicle import Chronicle, OpponentError
from freeciv_tms.learning._descriptions import AnalogyError, Description, Skolem
from freeciv_tms.learning._learner import Learner
from freeciv_tms.learning._lookout import Lookout, Prediction
from freeciv_tms.learning._macfac import retrieve
from freeciv_tms.learning._opponents import OpponentModel
from freeciv_tms.learning._preferences import PreferenceModel
from freeciv_tms.learning._seql import Generalisation, generalise
from freeciv_tms.learning._sme import Analogy, match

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
