"""The forecast's events as facts. Of each kind, only the first in a city is told."""

from freeciv_tms import facts
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.economy import Event, forecast
from freeciv_tms.engine import Fact

_OF_A_CITY = {
    "growth": facts.WillGrow,
    "size limit": facts.WillStopGrowing,
    "famine": facts.WillStarve,
    "disorder": facts.WillRiot,
}
KINDS: tuple[type[Fact], ...] = (
    *_OF_A_CITY.values(), facts.WillFinish, facts.WillLearn, facts.WillGoBroke,
)  # fmt: skip


def foreseen(view: View) -> list[Fact]:
    ahead, first = forecast(view.game), dict[object, Fact]()
    for event in ahead.events:
        if fact := _fact(view, event, ahead.turns_until(event)):
            first.setdefault(
                (event.city, event.kind, event.kind == "famine" or event.subject), fact
            )
    return list(first.values())


def _fact(view: View, event: Event, turns: int) -> Fact | None:
    subject = event.subject or ""
    if event.city is None:
        if event.kind == "tech":
            return facts.WillLearn(facts.Tech(subject), turns)
        return facts.WillGoBroke(turns) if event.kind == "broke" else None
    city = view.names[event.city]
    if event.kind == "finished":
        return facts.WillFinish(city, facts.Building(subject), turns)
    return _OF_A_CITY[event.kind](city, turns) if event.kind in _OF_A_CITY else None
