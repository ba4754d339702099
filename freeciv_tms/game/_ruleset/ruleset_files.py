"""The files of a ruleset, found along a path of data folders, with their includes in place.

No name in a save or an include can lead outside those folders, and includes are bounded in depth,
number and total size.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from freeciv_tms._errors import ReadError
from freeciv_tms.game._files.sections import SectionFile
from freeciv_tms.game._files.unpack import SIZE_LIMIT, read_text

DEPTH_LIMIT = 10
INCLUDE_LIMIT = 2000  # the stock list of nations includes nearly 600 files

_FREECIV21 = "+Freeciv-ruleset-Devel-2017.Jan.02"
_INCLUDE = re.compile(r'^\*include[ \t]+"([^"\n]*)"', re.MULTILINE)


class RulesetFiles:
    """The parts of one ruleset, such as "units", each taken from the first folder that has it."""

    def __init__(self, name: str, folders: Sequence[Path]) -> None:
        self.name = name
        self._folders = folders
        self._includes = 0
        self._size = 0

    def has(self, part: str) -> bool:
        """Whether the ruleset has this file."""
        return self._locate(f"{self.name}/{part}.ruleset") is not None

    def read(self, part: str) -> SectionFile:
        """The file, parsed."""
        path = self._locate(f"{self.name}/{part}.ruleset")
        if path is None:
            raise ReadError(f"the ruleset {self.name} lacks {part}.ruleset in {self._folders[0]}")
        text = self._expanded(path, depth=0)
        if "[datafile]" not in text.lower():
            raise ReadError(f"{path}: is empty or no ruleset file, since it has no [datafile]")
        return SectionFile(str(path), text)

    def version(self) -> tuple[int, int]:
        """The version of Freeciv that the ruleset was written for. Freeciv21 is nearest to 3.1."""
        if self.for_freeciv21():
            return 3, 1
        datafile = self.read("game").section("datafile")
        found = re.search(r"\+Freeciv-(\d)\.(\d)", datafile.text("options", ""))
        if found is None or int(found[1]) < 3:
            raise datafile.fault("is not a ruleset for Freeciv 3; update it with freeciv-ruleup")
        return int(found[1]), int(found[2])

    def for_freeciv21(self) -> bool:
        """Whether it has the header that Freeciv21 kept from the work on Freeciv 3.1."""
        return _FREECIV21 in self.read("game").section("datafile").text("options", "")

    def _locate(self, relative: str) -> Path | None:
        for folder in self._folders:
            try:
                path = (folder / relative).resolve()
                # A link that the user put directly in a data folder counts as part of it.
                homes = folder.resolve(), (folder / Path(relative).parts[0]).resolve()
                if _is_plain(relative) and path.is_file() and any(map(path.is_relative_to, homes)):
                    return path
            except (OSError, ValueError, IndexError, RuntimeError):  # not a possible file name
                return None
        return None

    def _expanded(self, path: Path, depth: int) -> str:
        def included(match: re.Match[str]) -> str:
            self._includes += 1
            if depth >= DEPTH_LIMIT:
                raise ReadError(
                    f"{path}: includes nest more than {DEPTH_LIMIT} deep; is it a loop?"
                )
            if self._includes > INCLUDE_LIMIT:
                raise ReadError(f"{path}: the ruleset has more than {INCLUDE_LIMIT} includes")
            found = self._locate(match[1])
            if found is None:
                raise ReadError(
                    f"{path}: includes {match[1]!r}, which is not inside the data folders;"
                    " add Freeciv's own data folder to FREECIV_DATA_PATH"
                )
            return f"\n{self._expanded(found, depth + 1)}\n"

        text = read_text(path)
        self._size += len(text)
        if self._size > SIZE_LIMIT:
            raise ReadError(f"{path}: with its includes the ruleset exceeds {SIZE_LIMIT >> 20} MB")
        return _INCLUDE.sub(included, text)


def _is_plain(relative: str) -> bool:
    path = Path(relative)
    return not path.anchor and ".." not in path.parts
