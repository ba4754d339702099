"""Explanations as data. They are snapshots: nothing in them refers to a store."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

import attrs

from freeciv_tms.engine._explain import rendering
from freeciv_tms.engine._language.rules import Rule
from freeciv_tms.engine._terms.facts import Fact

Kind = Literal[
    "told", "assumed", "rule", "clause", "nogood", "absent", "aggregate",
    "missing", "miss", "test", "withdrawn", "contradiction",
]  # fmt: skip


@attrs.frozen(eq=False, repr=False, kw_only=True)
class Explanation:
    """One step of an explanation, and through its `premises` all the steps below it.

    `kind` says how the step comes about, and `holds` whether it is so. `sentence` states it, and
    `fact` is the fact or pattern that it is about, if there is just one. `reason` is the sentence
    of the rule, constraint or assumption behind it; `rule`, with the `bindings` of its variables,
    or `source` says whose that is. An aggregate has a `value`. A step that is needed twice is one
    object.
    """

    kind: Kind
    holds: bool
    sentence: str
    fact: Fact | None = None
    reason: str = ""
    rule: Rule | None = None
    bindings: Mapping[str, Any] = attrs.Factory(dict)
    source: str | None = None
    value: Any = None
    premises: tuple["Explanation", ...] = ()

    def walk(self) -> Iterator["Explanation"]:
        """This step and every one below it, each once, depth first."""
        return (step for step, _, first in rendering.outline(self) if first)

    def to_json(self) -> dict[str, Any]:
        """`{"steps": [...]}`, this step first. Premises are positions in that list."""
        return rendering.as_json(self)

    def to_dot(self) -> str:
        """The steps as a graph in Graphviz's language."""
        return rendering.as_dot(self)

    def _repr_html_(self) -> str:
        return rendering.as_html(self)

    def __str__(self) -> str:
        return rendering.as_text(self)

    def __repr__(self) -> str:
        return f"<Explanation {self.kind}: {self.sentence}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickled as a flat list, since a proof may be deeper than Python's stack."""
        steps = list(self.walk())
        place = {step: number for number, step in enumerate(steps)}
        fields = [attrs.asdict(step, recurse=False) for step in steps]
        return _relink, (
            [each | {"premises": [place[p] for p in each["premises"]]} for each in fields],
        )


def _relink(fields: list[dict[str, Any]]) -> Explanation:
    steps = [Explanation(**each) for each in fields]
    for step, each in zip(steps, fields, strict=True):
        object.__setattr__(step, "premises", tuple(steps[number] for number in each["premises"]))
    return steps[0]
