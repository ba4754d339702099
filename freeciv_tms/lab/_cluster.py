"""Running trials: on a dask.distributed cluster, local or not, or in this process.

Every trial comes back as a result, even one that raises or takes its worker down with it.
"""

import contextlib
import json
import logging
import os
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from typing import Any

from freeciv_tms.lab._experiment import Experiment, LabError, Result, Trial

LOOPBACK = "127.0.0.1"
PATIENCE = 10  # seconds, for a scheduler to answer and again for it to have a worker

# By default dask samples and polls many times a second, on cores that the games could use.
THRIFT = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.admin.system-monitor.gil.enabled": False,
}


def attempt(experiment: Experiment, trial: Trial) -> Result:
    try:
        # Through JSON, so that a report sees the same figures now as after resuming.
        figures = json.loads(json.dumps(dict(experiment.run(trial)), allow_nan=False))
    except Exception as error:
        return Result(trial, {}, f"{type(error).__name__}: {error}")
    return Result(trial, figures)


def attempt_all(
    experiment: Experiment, trials: Sequence[Trial], workers: int | None, scheduler: str | None
) -> Generator[Result, None, None]:
    """The trials' results, in the order in which they end."""
    if not trials:
        return
    if workers == 0:
        yield from (attempt(experiment, trial) for trial in trials)
        return
    size = min(workers or _cores(), len(trials))
    with _remote(scheduler) if scheduler else _local(size) as client:
        yield from _distribute(client, experiment, trials)


def _distribute(client: Any, experiment: Experiment, trials: Sequence[Trial]) -> Iterator[Result]:
    import distributed

    dask: Any = distributed
    waiting = deque(trials)
    running: dict[Any, Trial] = {}
    ended = dask.as_completed(loop=client.loop)
    while waiting or running:
        # Dask blames a dead worker on every task that it held, so none is left to queue there.
        while waiting and len(running) < max(1, sum(client.nthreads().values())):
            trial = waiting.popleft()
            future = client.submit(attempt, experiment, trial, pure=False)
            running[future] = trial
            ended.add(future)
        future = next(ended)
        trial = running.pop(future)
        try:
            result = future.result()
        except dask.KilledWorker:
            result = Result(trial, {}, "the worker's process died each time that it was tried")
        except Exception as error:  # the trial's own errors were caught on the worker
            raise LabError(f"the cluster failed ({error}); run again to resume") from error
        yield result


@contextlib.contextmanager
def _local(workers: int) -> Iterator[Any]:
    import distributed
    from dask import config

    dask: Any = distributed
    with (
        config.set(THRIFT),
        dask.LocalCluster(
            host=LOOPBACK,
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=None,
            silence_logs=logging.CRITICAL,
            dashboard_address=None,
            # Even without a dashboard the scheduler serves HTTP, by default on port 8787.
            scheduler_kwargs={"dashboard_address": f"{LOOPBACK}:0"},
        ) as cluster,
        dask.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@contextlib.contextmanager
def _remote(address: str) -> Iterator[Any]:
    import distributed

    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LabError(f"no dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise LabError(
                f"the scheduler has no workers; start one with `dask worker {address}`"
            ) from None
        yield client


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
