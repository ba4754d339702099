"""The answers to questions about beliefs, as data for the REPL or a tool to present."""

import ast
import inspect
from typing import Any, NamedTuple

from freeciv_tms.advisor import Proposal
from freeciv_tms.cli._repl.patterns import Reader
from freeciv_tms.cli._repl.session import ReplError, Result, Session
from freeciv_tms.cli._repl.subjects import facts_of, is_open
from freeciv_tms.cli._shared.counsel import Counsel
from freeciv_tms.cli._shared.names import strays
from freeciv_tms.cli._words import Line, Words, proof
from freeciv_tms.engine import Explanation, Fact, KnowledgeBase, NotBelieved
from freeciv_tms.facts import Action, Chosen, Knows, Plan, Research


class Matches(NamedTuple):
    """A table, with the facts that each row stands for."""

    results: list[Result]
    headings: list[str]
    rows: list[list[Any]]


def matches(session: Session, text: str, budget: int | None = None) -> Matches:
    """The values of a pattern's variables, or the facts in words if it has none."""
    reader, kb, words = session.reader(), beliefs_for(session, text), session.words
    parts = reader.parse(text)
    terms = [part for part in parts if reader.is_term(part)]
    if not reader.variables(parts) and len(parts) == len(terms) == 1:
        facts = kb.query(_condition(reader, terms[0], {}))
        found = Matches([(f,) for f in facts], ["Fact"], [[words.fact(f)] for f in facts])
    else:
        answers = _answers(reader, kb, parts, budget)
        found = Matches(
            [tuple(_condition(reader, term, each) for term in terms) for each in answers],
            list(answers[0]) if answers else [],
            [list(each.values()) for each in answers],
        )
    for term in () if found.rows else terms:
        if stray := next(strays(reader.value(term, {}), session.advisor.game), None):
            raise ReplError(stray.message)
    return found


def kinds(session: Session, word: str) -> dict[str, str]:
    """The meanings of the kinds of fact and action that mention a word, by name."""
    meanings = {
        name: " ".join((inspect.getdoc(kind) or "").split("\n\n")[0].split())
        for name, kind in sorted(session.vocabulary().items())
    }
    found = {n: m for n, m in meanings.items() if word.casefold() in f"{n} {m}".casefold()}
    if not found:
        raise ReplError(f"no kind of fact mentions {word!r}")
    return found


def reasons_for(session: Session, text: str, *, full: bool = False) -> list[Line]:
    """The proof of what is meant or, if that is not so, why it went or never came."""
    kb, words, lines = beliefs_for(session, text), session.words, list[Line]()
    for pattern in facts_of(session, text):
        fact = next(iter(kb.query(pattern)), pattern)
        if is_open(fact) or kb.truth(fact) is None:
            lines += proof(words, _withdrawal(kb, fact) or kb.why_not(fact), full=full)
        elif isinstance(fact, Plan) and fact in kb:
            plan = _proposal(session, fact.action)
            lines += Counsel(session.advisor).explain(plan, full=full, verdict=False)
        else:
            lines += _proof_of_fact(words, kb.why(fact), full=full)
    return lines


def reasons_against(session: Session, text: str, *, full: bool = False) -> list[Line]:
    """What stands in the way of what is meant. Of a plan that exists, what the decision was."""
    kb, words, lines = beliefs_for(session, text), session.words, list[Line]()
    for pattern in facts_of(session, text):
        match pattern:
            case Plan(Research(tech)) if not is_open(pattern) and Knows(tech) in kb:
                lines.append(Line(0, f"We know {tech} already."))
                continue
        found = next(iter(kb.query(pattern)), None)
        if isinstance(found, Plan):
            session.chosen()
            verdict = Counsel(session.advisor).verdict(_proposal(session, found.action))
            lines.append(Line(0, verdict))
            if full:
                lines += proof(words, kb.why_not(Chosen(found.action)), full=True)
        elif (answer := kb.why_not(pattern)).holds:
            lines += [Line(0, "But it is so:"), *_proof_of_fact(words, answer, full=full)]
        else:
            lines += proof(words, answer, full=full)
    return lines


def beliefs_for(session: Session, text: str) -> KnowledgeBase:
    """The knowledge base, with the decision made if the question is about it."""
    if Chosen.__name__ in text:
        session.chosen()
    return session.advisor.kb


def _answers(
    reader: Reader, kb: KnowledgeBase, parts: list[ast.expr], budget: int | None
) -> list[dict[str, Any]]:
    def conditions(**symbols: Any) -> list[Any]:
        return [_condition(reader, part, symbols) for part in parts]

    return kb.query(conditions, variables=reader.variables(parts), budget=budget)


def _condition(reader: Reader, part: ast.expr, bindings: dict[str, Any]) -> Any:
    value = reader.value(part, bindings)
    return Plan(value) if isinstance(value, Action) else value


def _proposal(session: Session, action: Action) -> Proposal:
    return next(plan for plan in session.advisor.plans() if plan.action == action)


def _proof_of_fact(words: Words, step: Explanation, *, full: bool) -> list[Line]:
    """A short proof begins with the reason, so the fact is put before it."""
    lines = proof(words, step, full=full)
    if full or not step.reason:
        return lines
    return [Line(0, words.fact(step.fact)), *(x._replace(depth=x.depth + 1) for x in lines)]


def _withdrawal(kb: KnowledgeBase, fact: Fact) -> Explanation | None:
    try:
        return None if is_open(fact) else kb.why_withdrawn(fact)
    except NotBelieved:
        return None
