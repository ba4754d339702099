"""City output, moods, citizen placement, government search and the forecast."""

from freeciv_tms.economy._aims import Aims
from freeciv_tms.economy._city import CityModel
from freeciv_tms.economy._economy import Economy
from freeciv_tms.economy._errors import EconomyError
from freeciv_tms.economy._events import Event, Risk
from freeciv_tms.economy._forecast import Forecast, forecast
from freeciv_tms.economy._government import GovernmentChoice, choose_government
from freeciv_tms.economy._government_value import Outlook, Regime
from freeciv_tms.economy._moods import Moods
from freeciv_tms.economy._outputs import Outputs
from freeciv_tms.economy._placement import Placement, place, place_all
from freeciv_tms.economy._report import Arrangement, CityReport
from freeciv_tms.economy._search import Search, bounded_search

__all__ = [
    "Aims",
    "Arrangement",
    "CityModel",
    "CityReport",
    "Economy",
    "EconomyError",
    "Event",
    "Forecast",
    "GovernmentChoice",
    "Moods",
    "Outlook",
    "Outputs",
    "Placement",
    "Regime",
    "Risk",
    "Search",
    "bounded_search",
    "choose_government",
    "forecast",
    "place",
    "place_all",
]
