"""The experiments that ship, by the names that `freeciv-tms experiment` knows."""

from importlib import import_module

from freeciv_tms.lab._experiment import Experiment

# Each is a module of this package and its class. They are imported only when asked for, since
# between them they import the whole library.
SHIPPED: list[tuple[str, str]] = [
    ("_compare", "Compare"),
    ("_expansion", "Expansion"),
    ("_government", "GovernmentStudy"),
    ("_government_games", "GovernmentGames"),
    ("_islands", "Exploration"),
    ("_islands", "SiteScorers"),
    ("_opponent_model", "OpponentStudy"),
    ("_placement", "PlacementStudy"),
    ("_transfer", "Transfer"),
    ("_whole_games", "WholeGames"),
]


def experiments() -> dict[str, type[Experiment]]:
    """The experiments that ship, by name."""
    kinds = [getattr(import_module(f"freeciv_tms.lab.{module}"), kind) for module, kind in SHIPPED]
    return {kind.name: kind for kind in kinds}
