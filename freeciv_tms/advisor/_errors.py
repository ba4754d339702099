"""What the advisor refuses, and what it warns of."""

from freeciv_tms._errors import Error


class AdviceError(Error, ValueError):
    """A goal, an action or a decision does not fit the game as it stands."""


class PluginError(Error):
    """A plug-in is malformed, or its code has raised. The message has the file and line."""


class AdviceWarning(UserWarning):
    """Something was accepted that is probably a slip."""
