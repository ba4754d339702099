"""What the engine raises when a fact, a rule or a question is at fault."""

from freeciv_tms._errors import Error


class FactError(Error, ValueError):
    """Something given as a fact is not one, or holds a value that a fact cannot."""


class RuleError(Error, ValueError):
    """A rule or query is malformed, defeats itself, or raised an exception while matching.

    If one rule is at fault, `file` and `line` say where it is defined. Otherwise they are empty.
    """

    file: str = ""
    line: int = 0


class BudgetError(RuleError):
    """Recursive rules went on concluding new facts past the knowledge base's budget."""


class NotBelieved(Error, LookupError):
    """There is nothing to explain: the fact's standing is not what the question presumes."""


class UsageError(Error, ValueError):
    """A call names something that is not there, or comes at a moment when it cannot run."""
