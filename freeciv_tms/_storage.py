"""Writing files whole or not at all, and the versioned JSON documents that users store.

A document is an object with the keys `format` and `version` beside its own.
"""

import contextlib
import json
import os
import stat
import sys
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from freeciv_tms._errors import Error

StrPath = str | os.PathLike[str]


class StorageError(Error, ValueError):
    """A stored file is missing, damaged, of another kind or from a newer release."""


def write_atomically(path: StrPath, content: str | bytes) -> None:
    """Replace the file's content, so that a crash leaves either the old or the new.

    The file keeps its mode, and a link stays a link. A pipe or a device is simply written to.
    """
    data = content.encode() if isinstance(content, str) else content
    given, target = Path(path), Path(os.path.realpath(path))
    try:
        if given.exists() and not target.is_file():
            given.write_bytes(data)
        else:
            _replace(target, data)
    except OSError as error:
        raise StorageError(f"{given}: cannot be written: {error.strerror}") from error


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        with draft.open("xb") as file:
            with contextlib.suppress(FileNotFoundError):
                _inherit(draft, target.stat())
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _inherit(draft: Path, old: os.stat_result) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(OSError):  # only root may give a file away
            os.chown(draft, old.st_uid, old.st_gid)
    with contextlib.suppress(PermissionError):  # some file systems have no modes
        draft.chmod(stat.S_IMODE(old.st_mode))


def write_document(path: StrPath, kind: str, version: int, body: Mapping[str, Any]) -> None:
    """Store `body` as a document of this kind and version."""
    write_atomically(path, json.dumps({"format": kind, "version": version, **body}) + "\n")


def read_document(path: StrPath, kind: str, newest: int) -> dict[str, Any]:
    """Read a document of this kind, in any version up to `newest`."""
    try:
        document = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise StorageError(f"{path}: cannot be read: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise StorageError(f"{path}: is not a whole JSON document: {error}") from error
    if not isinstance(document, dict) or document.get("format") != kind:
        raise StorageError(f"{path}: is not a {kind} file")
    version = document.get("version")
    if type(version) is not int or not 1 <= version <= newest:
        raise StorageError(
            f"{path}: has format version {version!r}, and this release reads up to {newest};"
            " upgrade freeciv-tms"
        )
    return document
