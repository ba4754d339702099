"""Opening a saved game."""

from collections.abc import Mapping
from pathlib import Path

from freeciv_tms._storage import StrPath
from freeciv_tms.game._game import Game
from freeciv_tms.game._ruleset.catalogue import DATA
from freeciv_tms.game._saves.save import Save
from freeciv_tms.game._saves.views import Views


def load_game(
    path: StrPath | None = None, player: int | str | None = None, *, data_dir: StrPath | None = None
) -> Game:
    """One player's view of a save from Freeciv 3.0 to 3.2; without a path, of the sample game.

    `player` is a number, a leader or a nation. Left out, it is the only human player, or else the
    one with most cities. `data_dir` holds the ruleset, if that is not a stock one. Raises
    `ReadError` for a file that cannot be used and `NotFound` for a player who is not in it.
    """
    views = _views(path, data_dir)
    return views[views.number_of(player)]


def load_games(
    path: StrPath | None = None, *, data_dir: StrPath | None = None
) -> Mapping[int, Game]:
    """Every player's view of a save, by player number, from one reading of the file.

    Dead players and barbarians are included. A view is made when it is first looked up.
    """
    return _views(path, data_dir)


def _views(path: StrPath | None, data_dir: StrPath | None) -> Views:
    return Views(
        Save(DATA / "sample.sav.xz" if path is None else Path(path).expanduser(), data_dir)
    )
