"""The REPL's command that shows a rule."""

import ast
from pathlib import Path

from freeciv_tms._hints import did_you_mean
from freeciv_tms.cli._repl.commands import Topic
from freeciv_tms.cli._repl.session import ReplError, Session
from freeciv_tms.engine import Rule

topic = Topic("Rules")


@topic.command("rule", "PACK[.RULE]")
def rule(session: Session, text: str) -> None:
    """Show a rule as it is written, or list a pack's rules.

    A proof names its rules in brackets. The rule's own name will do, without its pack.
    """
    packs, wanted = session.advisor.kb.packs, text.strip("[]")
    rules = {f"{each.pack}.{each.name}": each for pack in packs for each in pack.rules}
    if listed := [name for name, each in rules.items() if each.pack == wanted]:
        session.screen.table(["Rule", "Says"], [[name, rules[name].sentence] for name in listed])
        return
    found = [name for name, each in rules.items() if wanted in (name, each.name)]
    if not found:
        names = [*rules, *(each.name for each in rules.values()), *(pack.name for pack in packs)]
        hint = did_you_mean(wanted, names, otherwise="`packs` lists the packs")
        raise ReplError(f"there is no rule or pack {wanted!r}{hint}")
    for name in found:
        each = rules[name]
        session.screen.paint([(name, "bold"), (f"  {each.file}:{each.line}", "dim")])
        session.screen.say(_source(each) or _outline(each))


def _source(rule: Rule) -> str | None:
    """The function that defines the rule, if its file is there to be read."""
    try:
        text = Path(rule.file).read_text(encoding="utf-8")
        nodes = ast.walk(ast.parse(text))
    except (OSError, SyntaxError, ValueError):
        return None
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            if first <= rule.line <= node.lineno:
                return "\n".join(text.split("\n")[first - 1 : node.end_lineno])
    return None


def _outline(rule: Rule) -> str:
    reads = (f"  reads {pattern!r}" for pattern in rule.reads)
    concludes = (f"  concludes {pattern!r}" for pattern in rule.concludes)
    return "\n".join([rule.sentence, *reads, *concludes])
