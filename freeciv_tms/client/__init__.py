"""Playing on a Freeciv server: start one, join it as a human would, and give orders."""

from freeciv_tms.client._city_orders import Arrange, Buy, Produce, Sell, SetWorklist
from freeciv_tms.client._client import Client, Message, connect
from freeciv_tms.client._errors import OrderError, ServerError
from freeciv_tms.client._orders import (
    AcceptTreaty,
    ChangeGovernment,
    DeclineTreaty,
    Order,
    Outcome,
    Research,
    ResearchGoal,
    SetRates,
)
from freeciv_tms.client._server import Server, private_server
from freeciv_tms.client._unit_orders import (
    Alter,
    Attack,
    AutoExplore,
    AutoWork,
    Clean,
    Disband,
    Fortify,
    FoundCity,
    HelpWonder,
    JoinCity,
    Move,
    Rehome,
    Sentry,
    Wake,
    Work,
)

__all__ = [
    "AcceptTreaty", "Alter", "Arrange", "Attack", "AutoExplore", "AutoWork", "Buy",
    "ChangeGovernment", "Clean", "Client", "DeclineTreaty", "Disband", "Fortify", "FoundCity",
    "HelpWonder", "JoinCity", "Message", "Move", "Order", "OrderError", "Outcome", "Produce",
    "Rehome", "Research", "ResearchGoal", "Sell", "Sentry", "Server", "ServerError", "SetRates",
    "SetWorklist", "Wake", "Work", "connect", "private_server",
]  # fmt: skip
