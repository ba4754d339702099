"""REPL commands about beliefs: asking for them, explaining them and changing them."""

import ast
import inspect
from collections.abc import Iterable, Sequence
from typing import Any

from freeciv_tms.advisor import Proposal
from freeciv_tms.cli._repl.commands import Topic
from freeciv_tms.cli._repl.patterns import Reader
from freeciv_tms.cli._repl.session import ReplError, Result, Session
from freeciv_tms.cli._repl.subjects import facts_of, is_open, other_values, whole_facts_of
from freeciv_tms.cli._shared.counsel import Counsel
from freeciv_tms.cli._shared.names import strays
from freeciv_tms.cli._shared.screen import Cell
from freeciv_tms.cli._shared.terminal import warn
from freeciv_tms.cli._words import Line, Words, outline, proof
from freeciv_tms.engine import Explanation, Fact, KnowledgeBase, NotBelieved, Setting
from freeciv_tms.facts import Action, Chosen, Knows, Plan, Research

topic = Topic("Beliefs")

_MOST_ROWS = 50


def query(session: Session, text: str, most: int | None = _MOST_ROWS) -> None:
    """Answer a pattern with a table of its variables, or with the facts if it has none."""
    reader, kb = session.reader(), _beliefs(session, text)
    parts = reader.parse(text)
    variables, terms = reader.variables(parts), [part for part in parts if reader.is_term(part)]

    def conditions(**symbols: Any) -> list[Any]:
        return [_condition(reader, part, symbols) for part in parts]

    rows: list[Sequence[Cell]]
    if not variables and len(parts) == len(terms) == 1:
        results: list[Result] = [(fact,) for fact in kb.query(conditions()[0])]
        words = session.words
        headings, rows = ["Fact"], [[words.fact(fact)] for (fact,) in results]
    else:
        answers = kb.query(conditions, variables=variables)
        results = [tuple(_condition(reader, term, each) for term in terms) for each in answers]
        headings = list(answers[0]) if answers else []
        rows = [[_cell(value) for value in each.values()] for each in answers]
    if rows:
        session.number(results)
        _show(session, headings, rows, most)
        return
    for term in terms:
        if stray := next(strays(reader.value(term, {}), session.advisor.game), None):
            raise ReplError(stray.message)
    session.screen.say("Nothing matches.")


@topic.command("all", "PATTERN")
def every_match(session: Session, text: str) -> None:
    """Answer a pattern in full, past the first 50 rows."""
    query(session, text, most=None)


@topic.command("why", "N | FACT [full]")
def why(session: Session, text: str) -> None:
    """Prove a plan or a fact from the facts of the game.

    It gives the few steps that matter or, with `full` at the end, every step. Of a plan that has
    just gone, it tells which of its reasons went.
    """
    kb, words, (text, full) = _beliefs(session, text), session.words, _in_full(text)
    for pattern in facts_of(session, text):
        fact = next(iter(kb.query(pattern)), pattern)
        if is_open(fact) or kb.truth(fact) is None:
            lines = proof(words, _withdrawal(kb, fact) or kb.why_not(fact), full=full)
        elif isinstance(fact, Plan) and fact in kb:
            plan = _proposal(session, fact.action)
            lines = Counsel(session.advisor).explain(plan, full=full, verdict=False)
        else:
            lines = _proof_of_fact(words, kb.why(fact), full=full)
        session.screen.outline(outline(lines))


@topic.command("why not", "PLAN | FACT [full]")
def why_not(session: Session, text: str) -> None:
    """Tell what stands in the way of a plan or a fact.

    Of a plan that exists, it tells why another was chosen instead. With `full` at the end, no step
    is left out.
    """
    kb, words, (text, full) = _beliefs(session, text), session.words, _in_full(text)
    for pattern in facts_of(session, text):
        match pattern:
            case Plan(Research(tech)) if not is_open(pattern) and Knows(tech) in kb:
                session.screen.say(f"We know {tech} already.")
                continue
        found = next(iter(kb.query(pattern)), None)
        if isinstance(found, Plan):
            session.chosen()
            session.screen.outline(
                Counsel(session.advisor).verdict(_proposal(session, found.action))
            )
            if full:
                session.screen.outline(
                    outline(proof(words, kb.why_not(Chosen(found.action)), full=True))
                )
        elif (answer := kb.why_not(pattern)).holds:
            session.screen.say("But it is so:")
            session.screen.outline(outline(_proof_of_fact(words, answer, full=full)))
        else:
            session.screen.outline(outline(proof(words, answer, full=full)))


@topic.command("tell", "FACT")
def tell(session: Session, text: str) -> None:
    """Believe a fact until it is retracted.

    `tell not FACT` denies one.
    """
    facts = whole_facts_of(session, text)
    session.change(f"told {_listed(facts)}", lambda advisor: advisor.kb.tell(*facts))
    _warn_of_other_values(session.advisor.kb, facts)


@topic.command("assume", "FACT")
def assume(session: Session, text: str) -> None:
    """Believe a fact for the sake of argument.

    A contradiction names the assumptions at fault.
    """
    facts = whole_facts_of(session, text)
    session.change(f"assumed {_listed(facts)}", lambda advisor: advisor.kb.assume(*facts))
    _warn_of_other_values(session.advisor.kb, facts)


@topic.command("retract", "N | FACT")
def retract(session: Session, text: str) -> None:
    """Withdraw a fact, be it yours or the game's.

    The city model is not asked again: for that, use what if.
    """
    kb, facts = session.advisor.kb, whole_facts_of(session, text)
    for fact in facts:
        if fact not in kb:
            raise ReplError(f"{fact!r} is not believed")
        if (rule := kb.why(fact, depth=1).rule) is not None:
            remedy = "veto it" if isinstance(fact, Plan) else "retract one of its premises"
            raise ReplError(f"{fact!r} is concluded by {rule.pack}.{rule.name}; {remedy}")
    session.change(f"retracted {_listed(facts)}", lambda advisor: advisor.kb.retract(*facts))


@topic.command("facts", "[WORD]")
def facts(session: Session, text: str) -> None:
    """List the kinds of fact and action.

    With a word, list those that mention it.
    """
    reader, kb = session.reader(), session.advisor.kb
    rows: list[list[Cell]] = []
    for name, kind in sorted(session.vocabulary().items()):
        meaning = " ".join((inspect.getdoc(kind) or "").split("\n\n")[0].split())
        if text.casefold() in f"{name} {meaning}".casefold():
            believed = len(kb.query(kind)) if issubclass(kind, Fact) else "action"
            rows.append([[(f"{reader.signature(name)}\n", "bold"), (meaning, "")], believed])
    if not rows:
        raise ReplError(f"no kind of fact mentions {text!r}")
    session.screen.table(["Fact", "Believed"], rows)


@topic.command("datalog", "CLAUSE | QUERY")
def datalog(session: Session, text: str) -> None:
    """Use pyDatalog on the live beliefs.

    datalog big(C) <= CitySize(C, N) & (N > 6)
    datalog big(C)
    """
    from freeciv_tms.bridges import Datalog

    engine = Datalog(_beliefs(session, text))
    for clause in session.clauses:
        engine.load(clause)
    if _is_clause(text):
        engine.load(text)
        session.clauses.append(text)
        session.screen.say("Defined.")
    elif answers := engine.ask(text):
        rows = [[_cell(value) for value in each.values()] for each in answers]
        session.screen.table(list(answers[0]), rows) if answers[0] else session.screen.say("Yes.")
    else:
        session.screen.say("Nothing matches.")


def _warn_of_other_values(kb: KnowledgeBase, facts: Result) -> None:
    for other in other_values(kb, facts):
        if isinstance(other, Setting):
            remedy = "undo, and use tune"
        elif rule := kb.why(other, depth=1).rule:
            remedy = f"{rule.pack}.{rule.name} concludes it"
        else:
            remedy = "retract it to have only yours"
        warn(f"{other!r} is still believed too; {remedy}")


def _is_clause(text: str) -> bool:
    """Whether it is `head <= body` or `+fact`, as opposed to a query with a comparison inside."""
    try:
        tree = ast.parse(text, mode="eval").body
    except SyntaxError:
        return "<=" in text
    implies = isinstance(tree, ast.Compare) and isinstance(tree.ops[0], ast.LtE)
    return implies or text.startswith("+")


def _beliefs(session: Session, text: str) -> KnowledgeBase:
    """The knowledge base, with the decision made if the question is about it."""
    if Chosen.__name__ in text:
        session.chosen()
    return session.advisor.kb


def _condition(reader: Reader, part: ast.expr, bindings: dict[str, Any]) -> Any:
    value = reader.value(part, bindings)
    return Plan(value) if isinstance(value, Action) else value


def _in_full(text: str) -> tuple[str, bool]:
    return text.removesuffix(" full").strip(), text.endswith(" full")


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


def _cell(value: object) -> Cell:
    return value if isinstance(value, str | int | float) else repr(value)


def _listed(facts: Iterable[Fact]) -> str:
    return ", ".join(map(repr, facts))


def _show(
    session: Session, headings: list[str], rows: Sequence[Sequence[Cell]], most: int | None
) -> None:
    if not headings:
        session.screen.say("Yes.")
        return
    session.screen.table(["#", *headings], [[n, *row] for n, row in enumerate(rows[:most], 1)])
    if most and len(rows) > most:
        session.screen.note(
            f"{most} of {len(rows)} rows; put `all` before the pattern for the rest."
        )
