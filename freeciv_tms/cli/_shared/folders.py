"""The saves in a folder."""

import contextlib
import re
from pathlib import Path
from typing import NamedTuple

from freeciv_tms.game import ReadError

_SAVE = re.compile(r"[^.].*\.sav(\.(gz|bz2|xz|zst))?", re.IGNORECASE)


class Written(NamedTuple):
    """A file as it was when it was looked at."""

    time: int
    path: Path
    size: int


def is_save(path: Path) -> bool:
    """Whether it is named as Freeciv names its saves."""
    return _SAVE.fullmatch(path.name) is not None


def saves_in(folder: Path) -> list[Written]:
    """The folder's saves, oldest first."""
    try:
        paths = [path for path in folder.iterdir() if is_save(path)]
    except OSError as error:
        raise ReadError(f"{folder}: cannot be read: {error.strerror}") from None
    found = []
    for path in paths:
        with contextlib.suppress(OSError):  # It may have gone since it was listed.
            if path.is_file():
                status = path.stat()
                found.append(Written(status.st_mtime_ns, path, status.st_size))
    return sorted(found)


def save_at(path: str | None) -> str | None:
    """The path itself or, if it is a folder's, that of the newest save in it."""
    if not path or not (folder := Path(path).expanduser()).is_dir():
        return path
    if not (saves := saves_in(folder)):
        raise ReadError(f"{path}: is a folder that holds no save, such as game.sav.xz")
    return str(saves[-1].path)
