"""Finding the ruleset that a save names: the user's own, or the figures that the package ships.

Folders that the user named come first, as they would for the server, then the shipped figures, then
Freeciv's usual install folders. A ruleset of the right version anywhere beats one of another.
"""

import json
import os
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from freeciv_tms._errors import ReadError
from freeciv_tms._plain import from_plain
from freeciv_tms._storage import StrPath
from freeciv_tms.game._ruleset.ruleset import Ruleset
from freeciv_tms.game._ruleset.ruleset_files import RulesetFiles

Version = tuple[int, int]

DATA = Path(__file__).parents[1] / "data"
VERSIONS = ((3, 0), (3, 1), (3, 2))

_INSTALL_FOLDERS = (
    "/usr/share/games/freeciv",
    "/usr/share/freeciv",
    "/usr/local/share/freeciv",
    "/opt/homebrew/share/freeciv",
    "/var/lib/flatpak/app/org.freeciv.gtk322/current/active/files/share/freeciv",
)


def load_ruleset(
    name: str = "classic", *, version: Version = (3, 0), data_dir: StrPath | None = None
) -> Ruleset:
    """The ruleset of that name for a version of Freeciv, or else for the nearest version.

    `data_dir` is a folder that holds the ruleset's folder, or is that folder itself.
    """
    if not (isinstance(version, tuple) and [*map(type, version)] == [int, int]):
        raise ReadError(f"a version is a pair such as (3, 1), not {version!r}")
    others = []
    for found, load in _candidates(name, version, data_dir):
        if found == version:
            return load()
        others.append((abs(found[1] - version[1]), load))
    if not others:
        raise ReadError(
            f"the ruleset {name!r} is neither a stock one nor in a data folder;"
            " give the folder that holds it with --data-dir or FREECIV_DATA_PATH"
        )
    return min(others, key=lambda other: other[0])[1]()


def figures_path(name: str, version: Version) -> Path:
    """Where the package keeps the figures of a stock ruleset."""
    return DATA / f"{version[0]}.{version[1]}" / f"{name}.json"


def stock_names(version: Version) -> list[str]:
    """The rulesets that come with a version of Freeciv."""
    return sorted(path.stem for path in figures_path("*", version).parent.glob("*.json"))


@cache
def stock(name: str, version: Version) -> Ruleset:
    """The shipped figures of a stock ruleset."""
    path = figures_path(name, version)
    return from_plain(Ruleset, json.loads(path.read_bytes()), str(path))


def _candidates(
    name: str, version: Version, data_dir: StrPath | None
) -> Iterator[tuple[Version, Callable[[], Ruleset]]]:
    named, installed = _named_folders(version, data_dir), _installed_folders()

    def found_in(folders: list[Path]) -> Iterator[tuple[Version, Callable[[], Ruleset]]]:
        for folder in folders:
            if RulesetFiles(name, [folder]).has("game"):
                path = (folder, *named, *installed)
                yield RulesetFiles(name, path).version(), partial(_read, name, path)

    yield from found_in(named)
    for shipped in reversed(VERSIONS):
        if name in stock_names(shipped):
            yield shipped, partial(stock, name, shipped)
    yield from found_in(installed)


def _named_folders(version: Version, data_dir: StrPath | None) -> list[Path]:
    folders = []
    if data_dir is not None:
        given = Path(data_dir).expanduser().absolute()
        if not given.is_dir():
            raise ReadError(f"the data folder {given} does not exist")
        folders.append(given.parent if (given / "game.ruleset").is_file() else given)
    folders += [Path(p) for p in os.environ.get("FREECIV_DATA_PATH", "").split(os.pathsep) if p]
    homes = [home for key in ("HOME", "APPDATA") if (home := os.environ.get(key))]
    return folders + [Path(home, ".freeciv", f"{version[0]}.{version[1]}") for home in homes]


def _installed_folders() -> list[Path]:
    programs = os.environ.get("PROGRAMFILES")
    on_windows = sorted(Path(programs).glob("Freeciv*/data")) if programs else []
    return [*map(Path, _INSTALL_FOLDERS), *on_windows]


def _read(name: str, folders: tuple[Path, ...]) -> Ruleset:
    edits = tuple(sorted(path.stat().st_mtime_ns for path in (folders[0] / name).glob("*.ruleset")))
    return _read_as_edited(name, folders, edits)


@cache
def _read_as_edited(name: str, folders: tuple[Path, ...], edits: tuple[int, ...]) -> Ruleset:
    """One object for as long as the files stay the same, since caches hang on it."""
    from freeciv_tms.game._ruleset.ruleset_reader import read_ruleset

    return read_ruleset(RulesetFiles(name, folders))
