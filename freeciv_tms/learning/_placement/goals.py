"""Learning goals, and the threshold that keeps the learner from settling for a local maximum.

A failure posts goals to learn the ranges of the quantities behind it. Their answers say what seems
attainable, which raises the threshold as far as the granary can bear the risk (Hinrichs and Forbus
2007, section 2.1). A plateau across games raises it once more.
"""

from collections.abc import Sequence

import attrs

from freeciv_tms.learning._placement.cases import CaseLibrary, LearningGoal
from freeciv_tms.learning._placement.influences import FOOD_SURPLUS, TILE_FOOD, unobserved_leaves
from freeciv_tms.learning._placement.snapshots import Snapshot

PATIENCE = 2  # games without a new best score that make a plateau


def post(library: CaseLibrary, goal: LearningGoal) -> None:
    """Take up a goal, unless it has been taken up before."""
    if not any((each.kind, each.subject) == (goal.kind, goal.subject) for each in library.goals):
        library.goals.append(goal)


def post_range_goals(library: CaseLibrary, city: Snapshot) -> None:
    """Explain a failure to improve: set out to learn the ranges of the leaves behind the goal."""
    for leaf in unobserved_leaves(FOOD_SURPLUS, city.quantities):
        post(library, LearningGoal("range", leaf))
        for case in library:
            note_value(library, leaf, case.value)


def note_value(library: CaseLibrary, quantity: str, value: int) -> None:
    """Widen the quantity's range, if there is a goal to learn it."""
    for index, goal in enumerate(library.goals):
        if (goal.kind, goal.subject) == ("range", quantity):
            seen = [each for each in (goal.least, goal.greatest, value) if each is not None]
            library.goals[index] = attrs.evolve(goal, least=min(seen), greatest=max(seen))


def on_plateau(scores: Sequence[float]) -> bool:
    """Whether the last few games were no better than the one before them."""
    return len(scores) > PATIENCE and max(scores[-PATIENCE:]) <= scores[-PATIENCE - 1]


def attainable(library: CaseLibrary) -> int | None:
    """The most food to hope for from a tile, or None while nothing has raised the question."""
    if on_plateau(library.scores):
        return max((case.value for case in library), default=0) + 1
    ranges = (goal for goal in library.goals if (goal.kind, goal.subject) == ("range", TILE_FOOD))
    return next((goal.greatest for goal in ranges), None)


def threshold(city: Snapshot, given_up: int, best: int | None) -> int:
    """The least surplus that is acceptable once a worker has left a tile of `given_up` food.

    The tolerance for risk is the granary's fullness: an empty one turns a bad move into a famine.
    """
    if best is None:
        return 1
    return max(1, city.surplus + round(city.granary * max(0, best - given_up)))
