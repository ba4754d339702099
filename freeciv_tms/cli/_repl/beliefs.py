"""REPL commands about beliefs: asking for them, explaining them and changing them."""

import ast
from collections.abc import Iterable, Sequence

from freeciv_tms.cli._repl import questions
from freeciv_tms.cli._repl.commands import Topic
from freeciv_tms.cli._repl.session import ReplError, Result, Session
from freeciv_tms.cli._repl.subjects import other_values, whole_facts_of
from freeciv_tms.cli._shared.screen import Cell
from freeciv_tms.cli._shared.terminal import warn
from freeciv_tms.cli._words import outline
from freeciv_tms.engine import Fact, KnowledgeBase, Setting
from freeciv_tms.facts import Plan

topic = Topic("Beliefs")

_MOST_ROWS = 50


def query(session: Session, text: str, most: int | None = _MOST_ROWS) -> None:
    """Answer a pattern with a table of its variables, or with the facts if it has none."""
    results, headings, rows = questions.matches(session, text)
    if rows:
        session.number(results)
        _show(session, headings, [[*map(_cell, row)] for row in rows], most)
    else:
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
    text, full = _in_full(text)
    session.screen.outline(outline(questions.reasons_for(session, text, full=full)))


@topic.command("why not", "PLAN | FACT [full]")
def why_not(session: Session, text: str) -> None:
    """Tell what stands in the way of a plan or a fact.

    Of a plan that exists, it tells why another was chosen instead. With `full` at the end, no step
    is left out.
    """
    text, full = _in_full(text)
    session.screen.outline(outline(questions.reasons_against(session, text, full=full)))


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
    known, rows = session.vocabulary(), list[list[Cell]]()
    for name, meaning in questions.kinds(session, text).items():
        believed = len(kb.query(kind)) if issubclass(kind := known[name], Fact) else "action"
        rows.append([[(f"{reader.signature(name)}\n", "bold"), (meaning, "")], believed])
    session.screen.table(["Fact", "Believed"], rows)


@topic.command("datalog", "CLAUSE | QUERY")
def datalog(session: Session, text: str) -> None:
    """Use pyDatalog on the live beliefs.

    datalog big(C) <= CitySize(C, N) & (N > 6)
    datalog big(C)
    """
    from freeciv_tms.bridges import Datalog

    engine = Datalog(questions.beliefs_for(session, text))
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


def _in_full(text: str) -> tuple[str, bool]:
    return text.removesuffix(" full").strip(), text.endswith(" full")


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
