"""`freeciv-tms experiment NAME`: one subcommand for each experiment, with its fields as flags."""

import contextlib
import json
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import attrs
import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from freeciv_tms.cli._shared.setup import tuning
from freeciv_tms.cli._shared.table import setting
from freeciv_tms.lab import Experiment, Report, experiments, run_experiment

_PAIRS: dict[Any, Callable[[str], object]] = {
    tuple[str, float]: tuning,
    tuple[str, int | str]: setting,
}


def subcommand(kind: type[Experiment]) -> click.Command:
    @click.command(kind.name, help=kind.__doc__, params=_flags(kind))
    @click.option("--seed", type=click.IntRange(min=1), default=1, help="The first seed.")
    @click.option("--games", type=click.IntRange(min=1), default=kind.games, help="How many seeds.")
    @click.option(
        "--results",
        type=click.Path(file_okay=False, path_type=Path),
        default="results",
        help="Where each game's result and the plot are kept. A stopped run resumes from there.",
    )
    @click.option("--fresh", is_flag=True, help="Play again the games that are stored.")
    @click.option("--fresh-arm", metavar="ARM", help="Play again only this arm's games.")
    @click.option(
        "--workers",
        type=click.IntRange(min=0),
        help="Processes in the local cluster; 0 plays in this process.  [default: one a core]",
    )
    @click.option("--scheduler", metavar="ADDRESS", help="Play on this dask scheduler's workers.")
    @click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
    def run(
        seed: int,
        games: int,
        results: Path,
        fresh: bool,
        fresh_arm: str | None,
        workers: int | None,
        scheduler: str | None,
        as_json: bool,
        **options: Any,
    ) -> None:
        experiment = kind(**options)
        with _progress(kind.name) as progress:
            report = run_experiment(
                experiment,
                seeds=range(seed, seed + games),
                results=results,
                workers=workers,
                scheduler=scheduler,
                fresh=fresh_arm or fresh,
                progress=progress,
            )
        if as_json:
            click.echo(json.dumps(report.figures, indent=2))
        else:
            _show(report)

    return run


def _flags(kind: type[Experiment]) -> list[click.Parameter]:
    hints = get_type_hints(kind)
    fields = attrs.fields(kind) if attrs.has(kind) else ()
    return [_flag(field, hints[field.name]) for field in fields if field.init]


def _flag(field: "attrs.Attribute[Any]", hint: Any) -> click.Option:
    name = field.name.replace("_", "-")
    many = get_origin(hint) is tuple
    if many or get_origin(hint) in (Union, types.UnionType):
        hint = get_args(hint)[0]
    pair = _PAIRS.get(hint)
    if get_origin(hint) is Literal:
        hint = click.Choice(get_args(hint))
    elif hint is Path:
        hint = click.Path(path_type=Path)
    return click.Option(
        [f"--{name}/--no-{name}" if hint is bool else f"--{name}"],
        type=pair or hint,
        metavar="NAME=VALUE" if pair else None,
        multiple=many,
        default=field.default,
        help=field.metadata["help"],
    )


@contextlib.contextmanager
def _progress(name: str) -> Iterator[Callable[[int, int, int], None]]:
    """Progress on stderr: a bar on a terminal, and a line a game in a log."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda ended, crashed, total: click.echo(
            f"{name}: {ended}/{total}, {crashed} crashed", err=True
        )
        return
    columns = (name, BarColumn(), MofNCompleteColumn(), "{task.description}", TimeRemainingColumn())
    with Progress(*columns, console=console, transient=True, speed_estimate_period=600) as bar:
        task = bar.add_task("", total=None)
        yield lambda ended, crashed, total: bar.update(
            task, completed=ended, total=total, description=f"{crashed} crashed"
        )


def _show(report: Report) -> None:
    console = Console()
    if not console.is_terminal:
        console.width = 160
    for table in report.tables:
        shown = Table(title=Text(table.title), title_justify="left")
        for place, heading in enumerate(table.header):
            shown.add_column(Text(heading), justify="right" if place else "left", overflow="fold")
        for row in table.rows:
            shown.add_row(*(Text(str(cell)) for cell in row))
        console.print(shown)
    for note in report.notes:
        console.print(Text(note), soft_wrap=True)


command = click.Group(
    "experiment",
    commands=[subcommand(kind) for kind in experiments().values()],
    help="Measure a method over many seeded games.",
    context_settings={"show_default": True},
)
