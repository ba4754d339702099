"""Versioned JSON documents: the envelope of everything that users store.

A document is an object with the keys `format` and `version` beside its own. A file is replaced
whole or not at all.
"""

import json
import os
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from freeciv_tms._errors import Error

StrPath = str | os.PathLike[str]


class StorageError(Error, ValueError):
    """A stored file is missing, damaged, of another kind or from a newer release."""


def write_atomically(path: StrPath, text: str) -> None:
    """Replace the file's content, so that a crash leaves either the old text or the new."""
    target = Path(path)
    draft = target.with_name(f".{target.name}.{uuid.uuid4().hex}")
    try:
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise StorageError(f"{target}: cannot be written: {error.strerror}") from error
    finally:
        if draft.exists():
            draft.unlink()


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
