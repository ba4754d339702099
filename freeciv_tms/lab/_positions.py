"""Experiments on positions from real games: the user's saves, or games played from the seed."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs

from freeciv_tms.client import ServerError, private_server
from freeciv_tms.game import Game, load_games
from freeciv_tms.lab._experiment import Experiment, LabError, Result, Trial, option

RULESETS = ("classic", "civ2civ3")
SAVES_IN_A_GAME = 3
SAMPLE = Trial(arm="the sample game")

# Cheap techs and growth bring a choice of governments, and large cities, within a short game.
BRISK: Mapping[str, int | str] = {
    "mapsize": "FULLSIZE",
    "size": 1,
    "sciencebox": 30,
    "foodbox": 60,
    "barbarians": "DISABLED",
}


@attrs.frozen(kw_only=True)
class OnPositions(Experiment):
    """A position is one player's view of one save. A subclass finds `cases` in each."""

    games = 4

    saves: tuple[Path, ...] = option(
        (), "A save or a folder of saves, read instead of playing. Repeat it.", shapes_trials=False
    )
    sample: bool = option(
        False, "Use the sample game, as is done when no server is installed.", shapes_trials=False
    )
    turns: int = option(90, "Turns in a game that is played.", least=SAVES_IN_A_GAME)
    server: str | None = option(None, "The Freeciv server to run.")

    @abstractmethod
    def cases(self, game: Game) -> Iterator[Mapping[str, Any]]:
        """The figures of each case in one position, as JSON data."""

    def trials(self, seeds: range) -> Sequence[Trial]:
        if self.saves:
            files = dict.fromkeys(file.resolve() for path in self.saves for file in _files(path))
            return [Trial(source=file) for file in files]
        if self.sample or (self.server is None and not _has_server()):
            return [SAMPLE]
        return [Trial(seed) for seed in seeds]

    def run(self, trial: Trial) -> Mapping[str, Any]:
        positions = (
            game
            for save in self._saves(trial)
            for game in save.values()
            if game.cities and not game.player.barbarian
        )
        return {"cases": [case for game in positions for case in self.cases(game)]}

    def _saves(self, trial: Trial) -> list[Mapping[int, Game]]:
        if trial.source or trial == SAMPLE:
            return [load_games(trial.source)]
        ruleset = RULESETS[trial.seed % len(RULESETS)]
        with private_server(
            seed=trial.seed, ruleset=ruleset, rivals=3, settings=BRISK, program=self.server
        ) as server:
            saves = server.autoplay(self.turns, save_every=self.turns // SAVES_IN_A_GAME)
            # The last is the final position, a turn after the one before it.
            return [load_games(save) for save in saves[:-1][-SAVES_IN_A_GAME:]]


def cases_of(results: Sequence[Result]) -> list[Mapping[str, Any]]:
    cases = [case for result in results if not result.error for case in result.figures["cases"]]
    if not cases:
        raise LabError("nobody in these games has a city to judge")
    return cases


def provenance(results: Sequence[Result]) -> str:
    trials = [result.trial for result in results if not result.error]
    if trials == [SAMPLE]:
        return SAMPLE.arm
    kind = "save" if trials[0].source else "all-AI game"
    return f"{len(trials)} {kind}{'s' * (len(trials) != 1)}"


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise LabError(f"{path}: there is no such save or folder")
    files = sorted(path.glob("*.sav*")) if path.is_dir() else [path]
    if not files:
        raise LabError(f"{path}: the folder holds no file named like a save (*.sav*)")
    return files


def _has_server() -> bool:
    try:
        with private_server():
            return True
    except ServerError:
        return False
