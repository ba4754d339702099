"""Print the keys of the commands' JSON, with their values' types: `python -m scripts.json_keys`.

A line is a path and a type, such as `advise .plans[].turns number`. A key that comes from the game,
such as a resource's name, is written `*`.
"""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from click.testing import CliRunner

from freeciv_tms.cli import main

CALM_PACK = Path(__file__).parents[1] / "tests" / "cli" / "calm_pack.py"
PACK_WITH_A_WARNING = Path(__file__).parents[1] / "tests" / "project" / "released" / "own_pack.py"
KEYED_BY_THE_GAME = {"benefits", "bindings", "costs", "orders", "specialists"}
OPAQUE = {"fact", "value", "*"}
"""What these hold is a user's own fact or value. The vocabulary promises the fields of actions."""

OFFLINE = {
    "advise": ["advise"],
    "advise--why": ["advise", "--why", "1"],
    "cities": ["cities"],
    "forecast": ["forecast"],
    "whatif": ["whatif", "--city", "Yekaterinburg", "--build", "Temple", "--pack", str(CALM_PACK)],
    "check": ["check", str(PACK_WITH_A_WARNING)],
}


def paths(value: object, path: str = "") -> Iterator[str]:
    last = path.rpartition(".")[2]
    if last in OPAQUE:
        yield f"{path} any"
    elif isinstance(value, dict):
        for key, part in value.items():
            if last != "action" or key == "type":
                yield from paths(part, f"{path}.{'*' if last in KEYED_BY_THE_GAME else key}")
    elif isinstance(value, list):
        for part in value:
            yield from paths(part, f"{path}[]")
    elif value is not None:
        yield f"{path} { {str: 'string', bool: 'boolean'}.get(type(value), 'number') }"


def _keys(name: str, *documents: object) -> set[str]:
    return {f"{name} {path}" for document in documents for path in paths(document)}


def _printed(*arguments: str) -> object:
    return json.loads(CliRunner().invoke(main, [*arguments, "--json"]).stdout)


def offline_keys() -> set[str]:
    return set().union(*(_keys(name, _printed(*words)) for name, words in OFFLINE.items()))


def server_keys() -> set[str]:
    """The keys of the commands that play, which need a Freeciv server."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.jsonl")
        played = _printed("play", "--turns", "3", "--rivals", "0", "--log", str(log))
        compared = _printed(
            *("experiment", "expansion", "--games", "2", "--turns", "3"),
            *("--workers", "0", "--results", folder),
        )
        decisions = map(json.loads, log.read_text(encoding="utf-8").splitlines())
        return (
            _keys("play", played) | _keys("play--log", *decisions) | _keys("experiment", compared)
        )


if __name__ == "__main__":
    print(*sorted(offline_keys() | server_keys()), sep="\n")
