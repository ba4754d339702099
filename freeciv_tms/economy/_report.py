"""What a city does in one turn, as the server would show it."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

import attrs

from freeciv_tms.economy._moods import Moods
from freeciv_tms.economy._outputs import Outputs
from freeciv_tms.game import Position


def _without_zeros(specialists: Mapping[str, int]) -> Mapping[str, int]:
    return {name: count for name, count in sorted(specialists.items()) if count}


@attrs.frozen
class Arrangement:
    """Where a city's citizens work: the tiles beside the centre, and the specialists by name."""

    worked: frozenset[Position]
    specialists: Mapping[str, int] = attrs.field(factory=dict, converter=_without_zeros, hash=False)


@attrs.frozen(kw_only=True)
class CityReport:
    """A city's figures. `production` is net of `waste`, and less `usage` it is the `surplus`.

    `happy` says that the citizens are happy enough to celebrate, and `celebrating` that they also
    were last turn.
    """

    id: int
    name: str
    player: int
    size: int
    surplus: Outputs
    production: Outputs
    waste: Outputs
    usage: Outputs
    citizens: Moods
    specialists: Mapping[str, int] = attrs.field(hash=False)
    pollution: int
    disorder: bool
    happy: bool
    celebrating: bool

    def _repr_html_(self) -> str:
        def row(title: str, cells: Iterable[object], tag: str = "td") -> str:
            return f"<tr><th>{title}</th>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>"

        people = {**self.citizens._asdict(), **self.specialists}
        notes = [f"size {self.size}", *(f"{n} {kind}" for kind, n in people.items() if n)]
        notes += ["in disorder"] * self.disorder + ["celebrating"] * self.celebrating
        notes += [f"pollution {self.pollution}"] * bool(self.pollution)
        rows = [row("", Outputs._fields, "th")]
        rows += [
            row(name, getattr(self, name)) for name in ("waste", "production", "usage", "surplus")
        ]
        caption = escape(f"{self.name}: {', '.join(notes)}")
        return f"<table><caption>{caption}</caption>{''.join(rows)}</table>"

    def to_json(self) -> dict[str, Any]:
        """The report as `freeciv-tms cities --json` prints it."""
        fields = attrs.asdict(self, recurse=False)
        return {
            **{k: v._asdict() if isinstance(v, Outputs | Moods) else v for k, v in fields.items()},
            "specialists": dict(self.specialists),
        }
