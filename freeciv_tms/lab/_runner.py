"""An experiment from start to end: what is stored, then what is missing, then report and plot."""

import contextlib
import io
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

from freeciv_tms._storage import StrPath, write_atomically
from freeciv_tms.lab._cluster import attempt_all
from freeciv_tms.lab._experiment import Experiment, LabError, Report, Result
from freeciv_tms.lab._result_store import ResultStore, options

EXTRA = ("distributed", "matplotlib", "numpy", "scipy", "sklearn")


def run_experiment(
    experiment: Experiment,
    *,
    seeds: range | None = None,
    results: StrPath = "results",
    workers: int | None = None,
    scheduler: str | None = None,
    fresh: bool | str = False,
    progress: Callable[[int, int, int], None] | None = None,
) -> Report:
    """Run the trials that the folder `results` does not hold yet, and report on all of them.

    They run on a local cluster of `workers` processes (by default one a core; 0 means in this
    process), or on the dask `scheduler` at that address. `fresh` runs stored trials again: all, or
    those of the arm that it names.
    `progress` is told how many trials have ended, how many of them crashed and how many there are.
    """
    _require_extra()
    if scheduler and workers is not None:
        raise LabError("a scheduler brings its own workers; ask for one or the other")
    if workers is not None and workers < 0:
        raise LabError(f"the number of workers cannot be {workers}")
    seeds = range(1, experiment.games + 1) if seeds is None else seeds
    trials = list(dict.fromkeys(experiment.trials(seeds)))
    if not trials:
        raise LabError(f"the experiment {experiment.name} has nothing to run")
    stale = [trial for trial in trials if fresh and fresh in (True, trial.arm)]
    if fresh and not stale:
        raise LabError(f"the experiment {experiment.name} has no arm called {fresh!r}")
    store = ResultStore(results, experiment)
    for trial in stale:
        store.erase(trial)
    ended = {trial: result for trial in trials if (result := store.read(trial))}

    def tell() -> None:
        if progress:
            progress(len(ended), sum(bool(r.error) for r in ended.values()), len(trials))

    tell()
    missing = [trial for trial in trials if trial not in ended]
    with contextlib.closing(attempt_all(experiment, missing, workers, scheduler)) as arrivals:
        for result in arrivals:
            store.write(result)
            ended[result.trial] = result
            tell()
    return _conclude(experiment, [ended[trial] for trial in trials], store)


def _require_extra() -> None:
    if missing := [name for name in EXTRA if find_spec(name) is None]:
        raise LabError(
            f"experiments need {', '.join(missing)}; install them with:"
            " pip install 'freeciv-tms[lab]'"
        )


def _conclude(experiment: Experiment, results: Sequence[Result], store: ResultStore) -> Report:
    crashed = [result for result in results if result.error]
    if len(crashed) == len(results):
        # That is a fault of the set-up, such as a missing server, and must not outlast its repair.
        for result in crashed:
            store.erase(result.trial)
        raise LabError(f"every trial crashed. {crashed[0].trial}: {crashed[0].error}")
    report = experiment.report(results)
    plot = store.folder / "plot.png"
    _draw(experiment, results, report, plot)
    figures = {
        "experiment": experiment.name,
        "options": options(experiment),
        "trials": len(results),
        "crashed": len(crashed),
        "crashes": [{"trial": str(result.trial), "error": result.error} for result in crashed],
        "results": str(store.folder),
        "plot": str(plot),
    }
    notes = [
        f"{len(results)} trials, {len(crashed)} crashed. Results and plot: {store.folder}",
        *(f"Crashed: {result.trial}: {result.error}" for result in crashed),
    ]
    return Report({**figures, **report.figures}, report.tables, [*report.notes, *notes])


def _draw(experiment: Experiment, results: Sequence[Result], report: Report, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context({"text.parse_math": False}):  # a name may hold a dollar sign
        figure = Figure(figsize=(8, 4.5), layout="constrained")
        figure.suptitle(experiment.name)
        experiment.plot(results, report, figure)
        picture = io.BytesIO()
        figure.savefig(picture, format=path.suffix[1:] or None, dpi=120)
    write_atomically(path, picture.getvalue())
