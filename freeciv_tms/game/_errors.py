"""What can go wrong in asking about a game."""

from freeciv_tms._errors import Error


class NotFound(Error, LookupError):
    """No player, city or other thing goes by the name asked for."""
