"""What the advisor refuses."""

from freeciv_tms._errors import Error


class AdviceError(Error, ValueError):
    """A goal, an action or a decision does not fit the game as it stands."""
