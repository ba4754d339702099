"""Proofs as lines of words: the few steps that matter, or every step."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import attrs

from freeciv_tms import facts
from freeciv_tms.cli._words.sentences import Words
from freeciv_tms.engine import ANY, Explanation, Setting, Tuned

MOST_LINES = 25
"""No proof is longer than this, unless the full one is asked for."""

_MOST_STEPS, _MOST_DEPTH = 10, 3
_FOLDS = "number", "total", "least", "greatest", "mean", "list"
_DEEPEST = 40  # A full proof is indented no further.

# A short proof passes over what the plan's own words have said, and over the advisor's arithmetic:
# built-in facts with one of these fields, which are in units of our own.
_GOES_WITHOUT_SAYING = (
    facts.BetterArrangement, facts.BuildingKind, facts.CityAt, facts.OwnUnit, facts.Suits,
    facts.UnitAt, facts.WorkTime, facts.JobFor, facts.TravelTime, facts.Gain, facts.Loss,
    facts.Entertains, Setting, Tuned,
)  # fmt: skip
_ARITHMETIC = {"blob", "need", "points", "score", "scorer", "want", "weight", "worth"}


class Line(NamedTuple):
    """A sentence, how far it is indented, and the rule or source whose word it is."""

    depth: int
    text: str
    origin: str = ""


def outline(lines: Iterable[Line]) -> str:
    """The lines as indented text."""
    return "\n".join(
        "  " * line.depth + line.text + f"  [{line.origin}]" * bool(line.origin) for line in lines
    )


def proof(words: Words, root: Explanation, *, full: bool = False) -> list[Line]:
    """A proof, or an answer to "why not", in at most `MOST_LINES` lines unless it is `full`."""
    if full:
        return list(_every_step(words, root, obstacles_only=False))
    if root.holds:
        return _nearest_steps(words, root)
    lines = list(islice(_every_step(words, root, obstacles_only=True), MOST_LINES))
    return lines if len(lines) < MOST_LINES else [*lines[:-2], Line(0, "The rest is left out.")]


def _nearest_steps(words: Words, root: Explanation) -> list[Line]:
    """The reason for a step, and the facts behind it that tell a player something."""
    shown: dict[Explanation, list[Explanation]] = {root: []}
    said = {root: words.reason(root) or _statement(words, root)}
    level = [root]
    for depth in range(_MOST_DEPTH):
        above, level = level, []
        for step in above:
            for premise in _worth_saying(step, with_absences=depth == 0):
                text = _gist(words, premise)
                if len(shown) < _MOST_STEPS and text not in said.values():
                    shown[step].append(premise)
                    shown[premise], said[premise] = [], text
                    level.append(premise)

    def lines(step: Explanation, depth: int) -> Iterator[Line]:
        yield Line(depth, said[step], _origin(step) if step.rule or step is root else "")
        for premise in shown[step]:
            yield from lines(premise, depth + 1)

    cited = (p.fact for step in shown for p in step.premises if isinstance(p.fact, Setting))
    settings = ", ".join(dict.fromkeys(f"{each.name} is {each.value:g}" for each in cited))
    return [*lines(root, 0), *[Line(1, f"Settings: {settings}.")] * bool(settings)]


def _worth_saying(step: Explanation, *, with_absences: bool) -> Iterator[Explanation]:
    for premise in step.premises:
        if premise.kind == "absent":
            if with_absences and premise.fact is not None and _is_plain(premise.fact):
                yield premise
        elif premise.kind == "aggregate" or isinstance(premise.fact, _GOES_WITHOUT_SAYING):
            continue
        elif _is_plain(premise.fact) or (premise.rule and premise.reason):
            yield premise


def _is_plain(fact: object) -> bool:
    """Whether a fact's own sentence tells a player something."""
    if isinstance(fact, _GOES_WITHOUT_SAYING):
        return False
    if not attrs.has(type(fact)):
        return True
    values = attrs.asdict(fact, recurse=False)  # type: ignore[arg-type]
    is_ours = type(fact).__module__.startswith(("freeciv_tms.", "rules."))
    return ANY not in values.values() and not (is_ours and values.keys() & _ARITHMETIC)


def _gist(words: Words, step: Explanation) -> str:
    is_told_best = _is_plain(step.fact) and not isinstance(step.fact, facts.Plan)
    return _statement(words, step) if is_told_best or not step.reason else words.reason(step)


def _every_step(words: Words, root: Explanation, *, obstacles_only: bool) -> Iterator[Line]:
    """With `obstacles_only`, what holds is stated with its reason, and not proved."""
    seen, agenda = set[Explanation](), [(root, 0)]
    while agenda:
        step, level = agenda.pop()
        depth, statement = min(level, _DEEPEST), _statement(words, step)
        if step in seen and step.premises:
            yield Line(depth, statement, "see above")
            continue
        seen.add(step)
        if obstacles_only and step.kind in ("miss", "missing"):
            # The sentence of a rule that has not fired is not true.
            yield Line(depth, statement, _origin(step))
        elif step.reason:
            yield Line(depth, statement)
            yield Line(depth, f"| {words.reason(step)}", _origin(step))
        else:
            yield Line(depth, statement, _origin(step))
        if not (obstacles_only and step.holds):
            agenda += [(premise, level + 1) for premise in reversed(step.premises)]


def _statement(words: Words, step: Explanation) -> str:
    """The engine words a rule's inner conditions with their variables, which only its author knows.

    Here the facts that they were tried on speak instead.
    """
    if step.kind == "absent" and not step.holds:
        return "This stands in the way:"
    if step.kind == "absent" and step.fact is None:
        return "None of the rule's exceptions applies."
    if step.kind == "absent":
        return f"Not so: {words.fact(step.fact)}"
    if step.kind == "aggregate":
        kind, verdict = step.sentence.split()[1], step.sentence.rpartition('"')[2]
        cases = "these" if step.premises else "what the rule looks for"
        return f"The {kind if kind in _FOLDS else 'best'} of {cases}{words.text(verdict)}"
    return words.text(step.sentence, about=[step.fact])


def _origin(step: Explanation) -> str:
    return f"{step.rule.pack}.{step.rule.name}" if step.rule else step.source or ""
