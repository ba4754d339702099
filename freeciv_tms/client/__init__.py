"""Playing on a Freeciv server: start one, join it as a human would, and give orders."""

from freeciv_tms.client._action_orders import (
    Alter,
    Attack,
    Board,
    Clean,
    Disband,
    Fortify,
    FoundCity,
    HelpWonder,
    JoinCity,
    Perform,
    Rehome,
    Unload,
    Work,
)
from freeciv_tms.client._actions import LegalAction
from freeciv_tms.client._city_orders import Arrange, Buy, Produce, Sell, SetWorklist
from freeciv_tms.client._client import Client, connect
from freeciv_tms.client._errors import OrderError, SeatWarning, ServerError
from freeciv_tms.client._messages import Message
from freeciv_tms.client._orders import (
    ChangeGovernment,
    LaunchSpaceship,
    Order,
    Outcome,
    Research,
    ResearchGoal,
    SetRates,
)
from freeciv_tms.client._server import Server, private_server
from freeciv_tms.client._treaty_orders import (
    AcceptTreaty,
    CancelTreaty,
    DeclineTreaty,
    ProposeTreaty,
)
from freeciv_tms.client._unit_orders import AutoExplore, AutoWork, Move, Sentry, Wake

__all__ = [
    "AcceptTreaty", "Alter", "Arrange", "Attack", "AutoExplore", "AutoWork", "Board", "Buy",
    "CancelTreaty", "ChangeGovernment", "Clean", "Client", "DeclineTreaty", "Disband", "Fortify",
    "FoundCity", "HelpWonder", "JoinCity", "LaunchSpaceship", "LegalAction", "Message", "Move",
    "Order", "OrderError", "Outcome", "Perform", "Produce", "ProposeTreaty", "Rehome", "Research",
    "ResearchGoal", "SeatWarning", "Sell", "Sentry", "Server", "ServerError", "SetRates",
    "SetWorklist", "Unload", "Wake", "Work", "connect", "private_server",
]  # fmt: skip
