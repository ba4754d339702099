"""Writes the shipped figures of the stock rulesets, from Freeciv's data folders.

    python -m freeciv_tms.game._ruleset.figures DATA_FOLDER...

Only numbers and names are kept: one thing a line, so that a new release shows as a small diff.
"""

import json
import sys
from pathlib import Path

from freeciv_tms._plain import to_plain
from freeciv_tms._storage import write_atomically
from freeciv_tms.game._ruleset.catalogue import figures_path
from freeciv_tms.game._ruleset.ruleset import Ruleset
from freeciv_tms.game._ruleset.ruleset_files import RulesetFiles
from freeciv_tms.game._ruleset.ruleset_reader import read_ruleset

_NOT_PLAYABLE = {"stub"}


def figures(ruleset: Ruleset) -> str:
    """The ruleset as JSON."""

    def line(data: object) -> str:
        return json.dumps(data, ensure_ascii=False, separators=(",", ":"))

    def lines(data: object) -> str:
        if isinstance(data, dict):
            return "{\n" + ",\n".join(f"{line(k)}:{line(v)}" for k, v in data.items()) + "}"
        if isinstance(data, list) and isinstance(data[0], list):
            return "[\n" + ",\n".join(map(line, data)) + "]"
        return line(data)

    parts = to_plain(ruleset, compact=True)
    return "{" + ",\n".join(f"{line(key)}:{lines(part)}" for key, part in parts.items()) + "}\n"


def main(folders: list[Path]) -> None:
    """Write the figures of every ruleset in these folders."""
    for folder in folders:
        for name in sorted({p.parent.name for p in folder.glob("*/game.ruleset")} - _NOT_PLAYABLE):
            ruleset = read_ruleset(RulesetFiles(name, [folder]))
            path = figures_path(name, ruleset.version)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, figures(ruleset))
            print(path)


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
