"""A city's figures in words, as the REPL and the report show them."""

from collections import Counter
from collections.abc import Mapping

from freeciv_tms.economy import CityModel
from freeciv_tms.game import Game


def city_figures(game: Game, model: CityModel) -> dict[str, str]:
    """A few words under each of a few labels."""
    city, report = model.city, model.report
    state = "in disorder: " if report.disorder else "celebrating: " if report.celebrating else ""
    garrison = Counter(unit.type for unit in game.units_at(city.position))
    figures = {
        "Surplus": ", ".join(f"{n:+} {output}" for output, n in report.surplus._asdict().items()),
        "Citizens": state + _counted({**report.citizens._asdict(), **city.specialists}),
        "Growth": f"{city.food_stock} of {model.granary_size} food; {_growth(model)}",
        "Building": _production(model),
        "Buildings": ", ".join(sorted(city.buildings)) or "none",
        "Garrison": _counted(garrison) or "none",
    }
    return figures | ({"Pollution": str(report.pollution)} if report.pollution else {})


def _counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items() if count)


def _turns(number: int) -> str:
    return f"{number} turn{'s' * (number != 1)}"


def _growth(model: CityModel) -> str:
    if model.report.surplus.food < 0:
        return "starving"
    if model.size_limit is not None and model.city.size >= model.size_limit:
        return "at its size limit"
    return f"grows in {_turns(model.turns_to_grow)}" if model.turns_to_grow else "not growing"


def _production(model: CityModel) -> str:
    if (item := model.city.production) is None:
        return "nothing"
    turns = model.turns_to_build(item)
    when = "stalled" if turns is None else f"done in {_turns(turns)}"
    return f"{item.name}, {model.city.shield_stock} of {model.build_cost(item)} shields; {when}"
