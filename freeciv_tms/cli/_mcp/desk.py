"""What the tools share: the session, lasting ids for plans, and answers of a bounded size."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from freeciv_tms._errors import Error
from freeciv_tms.advisor import Advisor, ChecklistItem
from freeciv_tms.cli._repl.session import Session
from freeciv_tms.cli._repl.subjects import action_of
from freeciv_tms.cli._shared.counsel import Counsel
from freeciv_tms.cli._words import Words
from freeciv_tms.facts import Action, Plan

PAGE = 6000  # characters in a page's rows
FEW = 8  # rows in a list that is not paged

Answer = dict[str, Any]
Item = TypeVar("Item")


class Desk:
    """One model's session. A plan gets its id when it is first mentioned, and keeps it."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._ids: dict[Action, int] = {}

    @property
    def advisor(self) -> Advisor:
        return self.session.advisor

    def counsel(self, city: str | int | None = None) -> Counsel:
        """The advice as it stands, decided on."""
        self.session.chosen()
        return Counsel(self.advisor, None if city is None else self.advisor.city(city))

    def id_of(self, action: Action) -> int:
        return self._ids.setdefault(action, len(self._ids) + 1)

    def subject(self, given: int | str) -> str:
        """What a tool was given, as the REPL would read it."""
        text = str(given).strip()
        if not text:
            raise Error('give the id of a plan, or words such as "Temple in Tver"')
        number = text.removeprefix("#")
        if number.removeprefix("-").isdecimal() and not 1 <= int(number) <= len(self._ids):
            # A model may ask about plan 1 before it has listed any: that is the best.
            for entry in self.counsel().entries if not self._ids else ():
                if entry.chosen:
                    self.id_of(entry.plan.action)
            if not 1 <= int(number) <= len(self._ids):
                raise Error(f"no plan has the id {text}; `plans` lists them with their ids")
        self.session.number((Plan(action),) for action in self._ids)
        return text

    def action(self, given: int | str) -> Action:
        return action_of(self.session, self.subject(given))

    def mention(self, action: Action, words: Words) -> Answer:
        return {"id": self.id_of(action), "plan": words.action(action)}

    def mentions(self, key: str, actions: Iterable[Action]) -> Answer:
        """The first few of these plans, and how many more there are."""
        words = Words(self.advisor.game)
        return few(key, list(actions), lambda action: self.mention(action, words))

    def item(self, item: ChecklistItem, words: Words) -> Answer:
        cure = item.cure and self.mention(item.cure.action, words)
        return {**item.to_json(), "cure": cure}


def written(answer: object) -> str:
    return json.dumps(answer, ensure_ascii=False, separators=(",", ":"), default=repr)


def few(key: str, items: Sequence[Item], row: Callable[[Item], object]) -> Answer:
    """The first rows under `key`, with a count of any that are left out."""
    rest = {f"more_{key}": len(items) - FEW} if len(items) > FEW else {}
    return {key: [row(item) for item in items[:FEW]], **rest}


def paged(key: str, items: Sequence[Item], row: Callable[[Item], object], start: int) -> Answer:
    """As many rows from `start` on as fit in a page, and where the next page starts."""
    if not 0 <= start < max(len(items), 1):
        raise Error(f"start runs from 0 to {max(len(items) - 1, 0)} here; leave it out to begin")
    rows, room = list[object](), PAGE
    for item in items[start:]:
        text = written(made := row(item))
        room -= len(text) + 1
        if room < 0 and rows:
            break
        rows.append(made if room >= 0 else {"cut_short": text[: PAGE // 2]})
    end = start + len(rows)
    return {key: rows, "total": len(items), **({"next": end} if end < len(items) else {})}
