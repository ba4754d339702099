"""What is raised when beliefs conflict."""

from collections.abc import Callable, Iterable
from typing import Any

from freeciv_tms._errors import Error
from freeciv_tms.engine._explain.explanation import Explanation
from freeciv_tms.engine._terms.facts import Fact


class Contradiction(Error):
    """A fact would be both true and false, or a constraint would be broken.

    `assumptions` are those at fault, oldest first: none if what was told is at odds with itself.
    `explanation` proves the contradiction.
    """

    def __init__(self, assumptions: tuple[Fact, ...], explanation: Explanation) -> None:
        self.assumptions = assumptions
        self.explanation = explanation
        what = " ".join(filter(None, [explanation.sentence, explanation.reason]))
        if assumptions:
            who = f"The assumptions at fault are {', '.join(map(repr, assumptions))}"
        else:
            facts = ", ".join(repr(premise.fact) for premise in explanation.premises)
            who = "No assumption is at fault" + f"; it comes of {facts}" * bool(facts)
        super().__init__(f"{what.removesuffix('.')}. {who}.")

    def __reduce__(self) -> tuple[Any, ...]:
        return Contradiction, (self.assumptions, self.explanation)


Handler = Callable[[Contradiction], Fact | Iterable[Fact] | None]
