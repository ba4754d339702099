"""Explanations as text, JSON, DOT and HTML. Nothing here recurses, and users' text stays text."""

import html
import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from freeciv_tms.engine._terms.facts import show
from freeciv_tms.engine._terms.values import to_json

if TYPE_CHECKING:
    from freeciv_tms.engine._explain.explanation import Explanation

_DEEPEST = 40
"""Text and HTML indent no further than this."""


def outline(root: "Explanation") -> Iterator[tuple["Explanation", int, bool]]:
    """Each step with its depth, and whether this is its first appearance, which alone unfolds."""
    seen = set()
    agenda = [(root, 0)]
    while agenda:
        step, depth = agenda.pop()
        first = step not in seen
        yield step, depth, first
        if first:
            seen.add(step)
            agenda += [(premise, depth + 1) for premise in reversed(step.premises)]


def _origin(step: "Explanation") -> str:
    """Whose word a step is."""
    if step.rule:
        return f"{step.rule.pack}.{step.rule.name}"
    if step.source is None:
        return ""
    if step.kind in ("clause", "miss", "contradiction"):
        return "constraint" if step.source == "told" else f"constraint: {step.source}"
    if step.kind == "assumed" and step.source != "assumed":
        return f"assumed: {step.source}"
    return step.source


def _printable(text: str) -> str:
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    )


def as_text(root: "Explanation") -> str:
    lines = []
    for step, depth, first in outline(root):
        indent = "  " * min(depth, _DEEPEST) + (f"({depth}) " if depth > _DEEPEST else "")
        origin = f"  [{_origin(step)}]" if _origin(step) else ""
        if not first and step.premises:
            lines.append(f"{indent}{step.sentence}  [see above]")
        elif step.reason:
            lines += [f"{indent}{step.sentence}", f"{indent}| {step.reason}{origin}"]
        else:
            lines.append(f"{indent}{step.sentence}{origin}")
    return "\n".join(map(_printable, lines))


def as_json(root: "Explanation") -> dict[str, Any]:
    place = {step: number for number, step in enumerate(root.walk())}
    steps = [
        {
            "kind": step.kind,
            "holds": step.holds,
            "sentence": step.sentence,
            "fact": None if step.fact is None else show(step.fact),
            "reason": step.reason,
            "pack": step.rule and step.rule.pack,
            "rule": step.rule and step.rule.name,
            "bindings": {name: to_json(value) for name, value in step.bindings.items()},
            "source": step.source,
            "value": to_json(step.value),
            "premises": [place[premise] for premise in step.premises],
        }
        for step in place
    ]
    return {"steps": steps}


def as_dot(root: "Explanation") -> str:
    place = {step: number for number, step in enumerate(root.walk())}
    lines = ["digraph why {", "  rankdir=BT;", '  node [shape=box, fontname="sans-serif"];']
    for step, number in place.items():
        parts = [step.sentence, step.reason, _origin(step) and f"[{_origin(step)}]"]
        wrapped = [line for part in parts for line in textwrap.wrap(_printable(part), 48)]
        label = "\\n".join(map(_dot_text, wrapped))
        style = "dashed" if not step.holds else "rounded" if step.premises else "solid"
        lines.append(f'  n{number} [label="{label}", style={style}];')
        lines += [f"  n{place[premise]} -> n{number};" for premise in Counter(step.premises)]
    return "\n".join([*lines, "}"])


def _dot_text(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def as_html(root: "Explanation") -> str:
    parts, unfolded = [], 0
    for step, depth, first in outline(root):
        while unfolded > depth:
            parts.append("</details>")
            unfolded -= 1
        line = _html_line(step, repeated=not first and bool(step.premises))
        margin = f'style="margin-left:{1.2 if depth else 0}em"'
        if first and step.premises and depth < _DEEPEST:
            parts.append(f"<details {margin}{' open' * (depth == 0)}><summary>{line}</summary>")
            unfolded += 1
        else:
            parts.append(f"<div {margin}>&bull; {line}</div>")
    return f'<div class="explanation">{"".join(parts)}{"</details>" * unfolded}</div>'


def _html_line(step: "Explanation", *, repeated: bool) -> str:
    reason = "" if repeated else step.reason
    origin = "see above" if repeated else _origin(step)
    return (
        html.escape(step.sentence)
        + (f" <em>{html.escape(reason)}</em>" if reason else "")
        + (f' <small style="opacity:.6">[{html.escape(origin)}]</small>' if origin else "")
    )
