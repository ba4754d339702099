"""What a command is about: a number of the last list, facts written out, or a few plain words."""

from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any, cast

import attrs

from freeciv_tms._hints import did_you_mean
from freeciv_tms.cli._repl.session import ReplError, Result, Session
from freeciv_tms.cli._shared.names import strays
from freeciv_tms.engine import ANY, Fact, KnowledgeBase, Not
from freeciv_tms.facts import (
    Action,
    Build,
    Building,
    Government,
    Plan,
    Research,
    Revolution,
    Tech,
    Train,
    UnitType,
)

_QUANTITIES = (int, float, "int", "float")


def facts_of(session: Session, text: str) -> Result:
    """The facts or patterns meant. An action stands for the plan to do it."""
    if text.removeprefix("#").isdecimal():
        return session.result(int(text.removeprefix("#")))
    if "(" not in text and text not in session.vocabulary():
        return (Plan(_in_words(session, text)),)
    reader, terms = session.reader(), []
    denied, text = text.startswith("not "), text.removeprefix("not ")
    for part in reader.parse(text):
        if not reader.is_term(part):
            raise ReplError("write whole facts here, without tests; or list them and give a number")
        term = reader.value(part, {})
        if stray := next(strays(term, session.advisor.game), None):
            raise ReplError(stray.message)
        terms.append(Plan(term) if isinstance(term, Action) else term)
    if not terms or not all(isinstance(term, Fact) for term in terms):
        raise ReplError(f"{text} is neither a fact nor an action")
    return tuple(map(Not, terms) if denied else terms)


def whole_facts_of(session: Session, text: str) -> Result:
    """The facts meant, which must leave nothing open."""
    found = facts_of(session, text)
    if any(map(is_open, found)):
        raise ReplError("give every field a value; a word in lower case needs quotes")
    return found


def action_of(session: Session, text: str) -> Action:
    """The action meant, or the first that the facts meant speak of."""
    action = action_in(whole_facts_of(session, text))
    if action is None:
        raise ReplError(f"{text} is not about a plan; ask for plans, and give a number")
    return action


def action_in(facts: Result) -> Action | None:
    return next((part for part in _parts(facts) if isinstance(part, Action)), None)


def is_open(pattern: Fact) -> bool:
    """Whether any field is ANY."""
    return any(part is ANY for part in _parts(pattern))


def other_values(kb: KnowledgeBase, facts: Result) -> list[Fact]:
    """What is believed that differs from one of the facts only in the quantities that end it."""
    found: list[Fact] = []
    for fact in facts:
        kind: Any = type(fact)
        last = takewhile(lambda field: field.type in _QUANTITIES, reversed(attrs.fields(kind)))
        if opened := {field.name: ANY for field in last}:
            found += kb.query(kind(**attrs.asdict(cast(Any, fact), recurse=False) | opened))
    return [fact for fact in found if fact not in facts]


def _parts(value: Any) -> Iterator[object]:
    yield value
    if value is not ANY and (isinstance(value, tuple) or attrs.has(type(value))):
        for part in value if isinstance(value, tuple) else attrs.astuple(value, recurse=False):
            yield from _parts(part)


def _in_words(session: Session, text: str) -> Action:
    """An action from words such as "Temple in Tver", "research Writing" or "Republic"."""
    ruleset = session.advisor.game.ruleset
    verb, _, rest = text.partition(" ")
    item, _, place = (rest if verb in ("build", "train", "research") else text).partition(" in ")
    kinds = (
        [*ruleset.buildings, *ruleset.unit_types]
        if place
        else [*ruleset.techs, *ruleset.governments]
    )
    name = next((name for name in kinds if name.casefold() == item.strip().casefold()), None)
    if name is None and item in (*ruleset.buildings, *ruleset.unit_types):
        raise ReplError(f"say where: {item} in CITY")
    if name is None:
        hint = did_you_mean(item, kinds) or "; give a number, a fact, or words like Temple in Tver"
        raise ReplError(f"the ruleset has no {item!r}{hint}")
    if place:
        city = session.advisor.city(place.strip())
        return (
            Build(city, Building(name))
            if name in ruleset.buildings
            else Train(city, UnitType(name))
        )
    # A tech and a government may share a name: until the tech is known, it is what is meant.
    unknown = name in ruleset.techs and name not in session.advisor.game.player.techs
    if verb == "research" or unknown or name not in ruleset.governments:
        return Research(Tech(name))
    return Revolution(Government(name))


def path_of(text: str) -> str:
    """A file's name as a shell would have passed it."""
    bare = text[1:-1] if text[0] == text[-1] and text[0] in "\"'" else text
    return str(Path(bare).expanduser()) if bare.startswith("~") else bare
