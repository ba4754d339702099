"""The games in a folder's saves, as they are written.

Freeciv writes a save in place, so a file that cannot be read may only be unfinished. It counts as
broken once it has stayed the same for a while, and is tried again if it ever changes.
"""

import time
from collections.abc import Iterator
from pathlib import Path

import watchfiles

from freeciv_tms.cli._shared.folders import Written, saves_in
from freeciv_tms.cli._shared.terminal import warn
from freeciv_tms.game import Game, NotFound, ReadError, load_game

SETTLING = 0.2  # seconds for which a file must stay the same before it is read
GRACE = 5  # and before it is called broken


class Autosaves:
    """The newest good save of a folder, and then each that appears or changes."""

    def __init__(self, folder: Path, player: str | None, data_dir: str | None) -> None:
        self._folder, self._player, self._data_dir = folder, player, data_dir
        self._leader: str | None = None
        self._done: set[Written] = set()
        self._since: dict[Written, float] = {}
        self._faults: dict[Written, ReadError] = {}

    def __iter__(self) -> Iterator[Game]:
        yield from self._newest()
        wakings = watchfiles.watch(
            self._folder,
            recursive=False,
            watch_filter=None,
            rust_timeout=int(SETTLING * 1000),
            yield_on_timeout=True,
        )
        # The first waking finds what was written before the folder was being watched.
        for number, changes in enumerate(wakings):
            if changes or self._since or not number:
                yield from self._new()

    def _newest(self) -> Iterator[Game]:
        """Here a player who is not in the game is the user's mistake, and is raised."""
        saves = saves_in(self._folder)
        while saves:
            try:
                game = self._read(saves[-1].path)
            except ReadError:
                saves.pop()  # It is waited for like a new one.
            else:
                self._done = set(saves)
                yield game
                return

    def _new(self) -> Iterator[Game]:
        now, saves = time.monotonic(), saves_in(self._folder)
        self._done.intersection_update(saves)
        self._since = {each: self._since.get(each, now) for each in saves if each not in self._done}
        self._faults = {each: self._faults[each] for each in self._faults.keys() & self._since}
        for save, since in self._since.items():
            if save in self._faults:
                if now - since >= GRACE:
                    self._skip(save, self._faults[save])
            elif now - since >= SETTLING:
                try:
                    game = self._read(save.path)
                except ReadError as error:
                    self._faults[save] = error
                except NotFound as error:
                    self._skip(save, error)
                else:
                    self._done.add(save)
                    yield game

    def _skip(self, save: Written, error: Exception) -> None:
        self._done.add(save)
        warn(f"skipped a save: {error}")

    def _read(self, path: Path) -> Game:
        """With no player named, the first leader is kept to for as long as the saves have them."""
        try:
            game = load_game(path, self._player or self._leader, data_dir=self._data_dir)
        except NotFound:
            if self._player:
                raise
            game = load_game(path, data_dir=self._data_dir)
        self._leader = game.player.name
        return game
