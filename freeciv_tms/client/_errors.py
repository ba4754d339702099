"""What can go wrong between us and a Freeciv server."""

from freeciv_tms._errors import Error


class ServerError(Error):
    """A server could not be started or joined, or it died, stalled or broke the protocol."""


class SeatWarning(UserWarning):
    """The seat that is being taken is held by a connected human, who will lose it."""


class OrderError(Error, TypeError):
    """What was given as an order is not one."""
