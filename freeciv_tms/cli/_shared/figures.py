"""A city's figures in words, as the REPL and the report show them."""

from collections import Counter
from collections.abc import Mapping

from freeciv_tms.cli._words import counted, specialists
from freeciv_tms.economy import CityModel
from freeciv_tms.game import Game


def city_figures(game: Game, model: CityModel) -> dict[str, str]:
    """A few words under each of a few labels."""
    city, report = model.city, model.report
    state = "in disorder: " if report.disorder else "celebrating: " if report.celebrating else ""
    garrison = Counter(unit.type for unit in game.units_at(city.position))
    people = tally(report.citizens._asdict()), specialists(city.specialists)
    figures = {
        "Surplus": ", ".join(f"{n:+} {output}" for output, n in report.surplus._asdict().items()),
        "Citizens": state + ", ".join(filter(None, people)),
        "Growth": f"{city.food_stock} of {model.granary_size} food; {_growth(model)}",
        "Building": _production(model),
        "Buildings": ", ".join(sorted(city.buildings)) or "none",
        "Garrison": tally(garrison) or "none",
    }
    return figures | ({"Pollution": str(report.pollution)} if report.pollution else {})


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items() if count)


def _growth(model: CityModel) -> str:
    if model.report.surplus.food < 0:
        return "starving"
    if model.size_limit is not None and model.city.size >= model.size_limit:
        return "at its size limit"
    return (
        f"grows in {counted(model.turns_to_grow, 'turn')}" if model.turns_to_grow else "not growing"
    )


def _production(model: CityModel) -> str:
    if (item := model.city.production) is None:
        return "nothing"
    if model.makes_coinage:
        return f"{item.name}, which turns shields into gold"
    turns = model.turns_to_build(item)
    when = "stalled" if turns is None else f"done in {counted(turns, 'turn')}"
    return f"{item.name}, {model.city.shield_stock} of {model.build_cost(item)} shields; {when}"
