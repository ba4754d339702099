"""Tools that only ask: about the position, the plans, their reasons and what is to come."""

from freeciv_tms._errors import Error
from freeciv_tms.cli._mcp.desk import Answer, Desk, few, paged
from freeciv_tms.cli._repl import questions
from freeciv_tms.cli._shared.counsel import Entry
from freeciv_tms.cli._shared.figures import city_figures
from freeciv_tms.cli._shared.settings import HEADINGS, row, settings_about
from freeciv_tms.cli._shared.units import unit_row, units_of
from freeciv_tms.cli._words import Line
from freeciv_tms.economy import CityModel, CityReport, Forecast
from freeciv_tms.facts import Pinned, Vetoed

MOST_COMBINATIONS = 100_000  # in a query, since no other call is answered while it runs


class Asking:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def situation(self) -> Answer:
        """The position in brief: our nation, the rivals, the threats, and what is urgent."""
        desk, counsel = self._desk, self._desk.counsel()
        advisor, checklist = desk.advisor, counsel.checklist
        game, player = advisor.game, advisor.game.player
        met = [r for r in game.rivals.values() if r.is_alive and r.relation != "Never met"]
        met.sort(key=lambda rival: rival.relation != "War")
        return {
            "turn": game.turn,
            "leader": player.name,
            "nation": player.nation,
            "government": player.government,
            "gold": player.gold,
            "rates": player.rates._asdict(),
            "researching": player.researching,
            "techs": len(player.techs),
            "cities": len(game.cities),
            "citizens": sum(city.size for city in game.cities.values()),
            "units": len(game.units),
            **few(
                "rivals",
                met,
                lambda r: {"player": r.number, "leader": r.name, "relation": r.relation},
            ),
            **few("threats", counsel.threats(), str),
            **few(
                "urgent", [i for i in checklist if i.urgent], lambda i: desk.item(i, counsel.words)
            ),
            "checklist_items": len(checklist),
            **desk.mentions("vetoes", (veto.action for veto in advisor.kb.query(Vetoed))),
            **few("pinned", advisor.kb.query(Pinned), lambda pin: pin.city),
            **few("warnings", advisor.warnings, str),
        }

    def checklist(self, start: int = 0) -> Answer:
        """What to see to before ending the turn, most urgent first, each with its cure."""
        desk, words = self._desk, self._desk.counsel().words
        return paged("checklist", desk.advisor.checklist(), lambda i: desk.item(i, words), start)

    def plans(
        self, city: str | int | None = None, everything: bool = False, start: int = 0
    ) -> Answer:
        """The chosen plans, best first: all, or one city's. `everything` adds those not chosen."""
        counsel = self._desk.counsel(city)

        def described(entry: Entry) -> Answer:
            plan = entry.plan
            return {
                **self._desk.mention(plan.action, counsel.words),
                "effect": counsel.effect(plan),
                "reason": counsel.reason(plan),
                **({"urgent": True} if plan.urgent else {}),
                **({"chosen": entry.chosen} if everything else {}),
            }

        entries = [
            entry
            for entry in counsel.entries
            if everything or (entry.chosen and not counsel.words.stays(entry.plan.action))
        ]
        return paged("plans", entries, described, start)

    def why(self, about: int | str, full: bool = False, start: int = 0) -> Answer:
        """The reasons for a plan or a fact. `full` gives every step.

        Give a plan's id, words such as "Temple in Tver", or a fact such as CitySize("Tver", 4).
        """
        lines = questions.reasons_for(self._desk.session, self._desk.subject(about), full=full)
        return paged("proof", lines, _step, start)

    def why_not(self, about: int | str, full: bool = False, start: int = 0) -> Answer:
        """Why a plan is not made or not chosen, or a fact is not so. `about` is as for `why`."""
        lines = questions.reasons_against(self._desk.session, self._desk.subject(about), full=full)
        return paged("proof", lines, _step, start)

    def what_if(self, plan: int | str, turns: int | None = None) -> Answer:
        """What an action would change once complete. It leaves no trace, and need not be legal.

        Give a plan's id, words such as "Library in Tver" or "Republic", or an action such as
        SetRates(30, 10, 60). With `turns`, it also tells how the forecast changes.
        """
        desk, action = self._desk, self._desk.action(plan)
        outcome, words = desk.advisor.what_if(action, turns=turns), desk.session.words
        answer = {
            "plan": words.action(action),
            "legal": outcome.legal,
            "obstacle": outcome.obstacle and words.text(outcome.obstacle),
            **few("cities", outcome.changed, lambda pair: _difference(*pair)),
            **desk.mentions("plans_appearing", (each.action for each in outcome.appeared)),
            **desk.mentions("plans_vanishing", (each.action for each in outcome.vanished)),
        }
        return answer | (_forecasts_compared(*outcome.ahead) if outcome.ahead else {})

    def forecast(self, turns: int = 5, city: str | int | None = None, start: int = 0) -> Answer:
        """The events of the next 1 to 20 turns if nobody gives an order: all, or one city's."""
        advisor = self._desk.advisor
        id = None if city is None else advisor.game.city(advisor.city(city)).id
        ahead = advisor.forecast(turns)
        events = [event for event in ahead.events if id in (None, event.city)]
        return {
            "turn": ahead.game.turn,
            "gold": ahead.game.player.gold,
            **paged("events", events, lambda event: event.to_json(), start),
        }

    def cities(self, city: str | int | None = None, start: int = 0) -> Answer:
        """Our cities with their surplus and production or, given one, all of its figures."""
        advisor = self._desk.advisor

        def described(model: CityModel) -> Answer:
            each, figures = model.city, city_figures(advisor.game, model)
            shown = ("Surplus", "Building") if city is None else figures
            head = {"id": each.id, "name": advisor.city(each.id), "size": each.size}
            return head | {"tile": each.position} | {key.lower(): figures[key] for key in shown}

        wanted = None if city is None else advisor.city(city)
        models = [m for m in advisor.economy if wanted in (None, advisor.city(m.city.id))]
        return paged("cities", models, described, start)

    def units(self, which: str = "", start: int = 0) -> Answer:
        """Our units. `which` is a unit type, or a city that holds or supports them."""
        words = self._desk.session.words
        return paged(
            "units",
            units_of(words, which),
            lambda unit: unit_row(words, unit)._asdict() | {"tile": unit.position},
            start,
        )

    def query(self, pattern: str, start: int = 0) -> Answer:
        """Match a pattern against all that is believed. `facts` lists the kinds of fact.

        Names in lower case are variables, and _ is anything:
        CitySize(city, n), n > 5, not HasBuilding(city, "Temple")
        """
        if not pattern.strip():
            raise Error("give a pattern, such as CitySize(city, n), n > 5")
        _, headings, rows = questions.matches(
            self._desk.session, pattern.strip(), MOST_COMBINATIONS
        )
        return paged("rows", rows, lambda each: dict(zip(headings, each, strict=True)), start)

    def facts(self, word: str = "", start: int = 0) -> Answer:
        """The kinds of fact and action for patterns: all, or those that mention a word."""
        session = self._desk.session
        found, reader = questions.kinds(session, word), session.reader()
        return paged(
            "facts", list(found), lambda n: {"form": reader.signature(n), "means": found[n]}, start
        )

    def settings(self, word: str = "", start: int = 0) -> Answer:
        """The thresholds and prices that `tune` changes: all, or those that mention a word."""
        found = settings_about(self._desk.advisor, word).items()
        keys = [heading.lower() for heading in HEADINGS]
        return paged(
            "settings", list(found), lambda s: dict(zip(keys, row(*s), strict=True)), start
        )


def _step(line: Line) -> Answer:
    return {key: value for key, value in line._asdict().items() if value != ""}


def _difference(old: CityReport, new: CityReport) -> Answer:
    """The figures that differ, each as it is and as it would be."""
    before, after = old.to_json(), new.to_json()
    return {"name": old.name} | {k: [v, after[k]] for k, v in before.items() if v != after[k]}


def _forecasts_compared(without: Forecast, with_it: Forecast) -> Answer:
    old, new = ([f"Turn {e.turn}: {e.text}" for e in each.events] for each in (without, with_it))
    return {
        "gold_then": [without.game.player.gold, with_it.game.player.gold],
        **few("events_added", [event for event in new if event not in old], str),
        **few("events_averted", [event for event in old if event not in new], str),
    }
