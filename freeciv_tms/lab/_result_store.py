"""Results on disk, one file a trial, written as each trial ends.

An experiment's folder is named after a digest of its options, of the files that they name and of
the release, so results under other settings lie in another folder and are never mixed in.
"""

import hashlib
import json
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

import attrs

from freeciv_tms._storage import StorageError, StrPath, read_document, write_document
from freeciv_tms.lab._experiment import Experiment, LabError, Result, Trial

KIND = "freeciv-tms experiment result"
VERSION = 1


class ResultStore:
    """The stored results of one experiment under one set of options."""

    def __init__(self, root: StrPath, experiment: Experiment) -> None:
        self._settings = {
            "experiment": experiment.name,
            "release": version("freeciv-tms"),
            "options": {
                field.name: _identity(getattr(experiment, field.name))
                for field in _fields(experiment)
                if field.metadata.get("shapes_trials", True)
            },
        }
        self.folder = Path(root, f"{experiment.name}-{_digest(self._settings)}")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"{root}: cannot hold results: {error.strerror}") from error

    def read(self, trial: Trial) -> Result | None:
        path = self._path(trial)
        if not path.exists():
            return None
        document = read_document(path, KIND, VERSION)
        if document.get("settings") != self._settings or document.get("trial") != _key(trial):
            raise StorageError(f"{path}: is the result of another trial; move it away")
        figures, error = document.get("figures"), document.get("error")
        if not isinstance(figures, dict) or not isinstance(error, str | None):
            raise StorageError(f"{path}: holds no result; delete it to run that trial again")
        return Result(trial, figures, error)

    def write(self, result: Result) -> None:
        body = {"settings": self._settings, "trial": _key(result.trial)}
        outcome = {"figures": result.figures, "error": result.error}
        write_document(self._path(result.trial), KIND, VERSION, body | outcome)

    def erase(self, trial: Trial) -> None:
        self._path(trial).unlink(missing_ok=True)

    def _path(self, trial: Trial) -> Path:
        # The words are for people. The digest tells apart trials whose words come out alike.
        case = trial.source.name if trial.source else f"seed-{trial.seed}"
        words = re.sub(r"[^A-Za-z0-9]+", "-", f"{case[:60]} {trial.arm[:60]}").strip("-")
        return self.folder / f"{words}-{_digest(_key(trial))}.json"


def options(experiment: Experiment) -> dict[str, Any]:
    """The experiment's options as JSON data."""
    values = {field.name: getattr(experiment, field.name) for field in _fields(experiment)}
    return dict(json.loads(json.dumps(values, default=str)))


def _fields(experiment: Experiment) -> "tuple[attrs.Attribute[Any], ...]":
    kind = type(experiment)
    return tuple(attrs.fields(kind)) if attrs.has(kind) else ()


def _key(trial: Trial) -> dict[str, Any]:
    return {"seed": trial.seed, "arm": trial.arm, "source": _identity(trial.source)}


def _identity(value: Any) -> Any:
    """A value as JSON data, in which a file or folder stands for its content."""
    if isinstance(value, Path):
        return {"name": value.name, "content": _content(value)}
    if isinstance(value, tuple | list):
        return [_identity(item) for item in value]
    return value


def _content(path: Path) -> str:
    digest = hashlib.sha256()
    try:
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            digest.update(file.read_bytes())
    except OSError as error:
        raise LabError(f"{path}: cannot be read: {error.strerror}") from error
    return digest.hexdigest()[:16]


def _digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:8]
