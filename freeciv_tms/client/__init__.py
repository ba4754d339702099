"""Playing on a Freeciv server: start one, join it as a human would, and give orders."""

from freeciv_tms.client._errors import ServerError
from freeciv_tms.client._server import Server, private_server

__all__ = ["Server", "ServerError", "private_server"]
