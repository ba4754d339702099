"""A saved game as a whole: its version, its ruleset, and the lists by which it numbers things.

A save names its ruleset and does not contain it. Whatever it numbers is looked up through its own
lists, and a name that the ruleset lacks is left out with a warning, never guessed at.
"""

import re
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

from freeciv_tms._errors import ReadError
from freeciv_tms._storage import StrPath
from freeciv_tms.game._files.sections import Record, Row, Section, SectionFile
from freeciv_tms.game._files.unpack import read_text
from freeciv_tms.game._ruleset.catalogue import VERSIONS, Version, load_ruleset, stock, stock_names
from freeciv_tms.game._ruleset.parameters import Settings
from freeciv_tms.game._ruleset.ruleset import Ruleset
from freeciv_tms.game._ruleset.settings_reader import read_settings

_FORMAT_OF_3_0 = 40  # each later version adds 10
_FREECIV21_COLUMN = ',"bought_shields",'  # of a city; its header does not tell the two apart
_AGAIN = "copy or save it again"


class Save:
    """The parsed file, with what all its players have in common."""

    def __init__(self, path: Path, data_dir: StrPath | None) -> None:
        text = read_text(path)
        self.file = SectionFile(str(path), text)
        if "savefile" not in self.file:
            raise self.fault(
                "is not a Freeciv save, since it has no [savefile]; choose a .sav file"
            )
        self.header = self.file["savefile"]
        self.version = self._version()
        self.players = self._players()
        self.ruleset = self._ruleset(data_dir)
        self.warnings = [*self._version_warnings(), *self.ruleset.warnings]
        if self.version == (3, 1) and not self.ruleset.warnings and _FREECIV21_COLUMN in text:
            self.warnings.append(
                f"the save is from Freeciv21, and figures come from Freeciv's {self.ruleset.name};"
                " give Freeciv21's data folder with --data-dir"
            )
        self.buildings = self._listed("improvement", self.ruleset.buildings)
        self.extras = self._listed("extras", self.ruleset.extras)
        self.specialists = self._listed("specialists", self.ruleset.specialists)
        self.multipliers = self._listed("multipliers", self.ruleset.multipliers)
        # Techs that the ruleset rules out keep their place in the list.
        self.techs = self._listed("technology", self.ruleset.techs, quietly=True)

    def fault(self, problem: str) -> ReadError:
        """An error that names the file."""
        return ReadError(f"{self.file.source}: {problem}")

    def lacks(self, what: str, names: Iterable[str]) -> None:
        """Note that the ruleset in use cannot be quite the one that the game was played with."""
        warning = f"the ruleset lacks the save's {what} {', '.join(names)}, left out here"
        if warning not in self.warnings:
            self.warnings.append(warning)

    def named(self, bits: str, names: list[str | None]) -> frozenset[str]:
        """The names whose places hold a 1."""
        return frozenset(n for bit, n in zip(bits, names, strict=False) if bit == "1" and n)

    def setting(self, name: str) -> Record:
        """A server setting's row, whose `value` is absent if the setting is."""
        return self._setting_rows.get(name) or Row(f"{self.file.source}: setting {name}", {})

    @cached_property
    def settings(self) -> Settings:
        """The settings that bear on advice. A save may leave out those at their default."""
        return read_settings(self._setting_rows.values(), self.ruleset.settings)

    @cached_property
    def _setting_rows(self) -> dict[str, Row]:
        return {r.text("name"): r for r in self.file.section("settings").table("set").values()}

    def _version(self) -> Version:
        format = self.header.number("version", 0)
        if format < _FORMAT_OF_3_0:
            raise self.fault(
                f"was saved by a Freeciv older than 3.0 (format {format});"
                " load it in Freeciv 3.0 and save it again"
            )
        return 3, (format - _FORMAT_OF_3_0) // 10

    def _players(self) -> dict[int, Section]:
        players = {
            int(found[1]): section
            for name, section in self.file.items()
            if (found := re.fullmatch(r"player([0-9]{1,4})", name))
        }
        expected = self.file.section("players").number("nplayers", 0)
        if not players and not expected:
            if self.file.section("scenario").flag("is_scenario"):
                raise self.fault("is a scenario without players; start a game on it and save that")
            if self.file.section("game").text("server_state", "") == "S_S_INITIAL":
                raise self.fault("was saved before the game began; start the game and save again")
        if len(players) < max(expected, 1) or "research" not in self.file:
            raise self.fault(f"is cut short, since players or research are missing; {_AGAIN}")
        return players

    def _ruleset(self, data_dir: StrPath | None) -> Ruleset:
        name = self.header.text("rulesetdir", "classic")
        name = "classic" if name == "default" else name
        try:
            return load_ruleset(name, version=self.version, data_dir=data_dir)
        except ReadError as error:
            if self.version in VERSIONS or data_dir is not None:
                raise self.fault(str(error)) from error
        # A web server's own ruleset is not published as a data folder: take the likest stock one.
        listed = {
            n for key in ("improvement", "extras") for n in self.header.texts(f"{key}_vector")
        }
        rulesets = [stock(name, VERSIONS[-1]) for name in stock_names(VERSIONS[-1])]
        return min(rulesets, key=lambda each: len(listed ^ {*each.buildings, *each.extras}))

    def _version_warnings(self) -> Iterable[str]:
        revision = self.header.text("revision", "")
        in_development = re.match(r"\d+\.\d+\.9\d", revision) or "web" in revision.lower()
        if in_development or self.ruleset.version != self.version:
            major, minor = self.ruleset.version
            yield (
                f"the save is from Freeciv {revision or '.'.join(map(str, self.version))}, whose"
                f" ruleset {self.header.text('rulesetdir', '')} is not to be had; figures come from"
                f" {self.ruleset.name} of {major}.{minor} and may differ from the server's"
            )

    def _listed(
        self, key: str, known: Collection[str], *, quietly: bool = False
    ) -> list[str | None]:
        listed, spelled = self.header.texts(f"{key}_vector"), {n.lower(): n for n in known}
        if not quietly and (unknown := [name for name in listed if name.lower() not in spelled]):
            self.lacks(key, unknown)
        return [spelled.get(name.lower()) for name in listed]
