"""`freeciv-tms check`: a pack's mistakes, each with its file, line and remedy."""

import json
import sys

import attrs
import click

from freeciv_tms.advisor import Plugin
from freeciv_tms.cli._check.source import examine
from freeciv_tms.cli._check.trial import Trial
from freeciv_tms.cli._shared import setup
from freeciv_tms.cli._shared.terminal import printable, prints_aside
from freeciv_tms.game import load_game


@click.command("check")
@click.argument("pack")
@click.argument("saves", nargs=-1, metavar="[SAVE]...")
@setup.player_option
@setup.pack_options
@setup.data_dir_option
@setup.json_option
def command(
    pack: str,
    saves: tuple[str, ...],
    player: str | None,
    packs: setup.Packs,
    data_dir: str | None,
    as_json: bool,
) -> None:
    """Report the mistakes in a pack, and try it on saves.

    Without a SAVE it is tried on the sample game. --pack adds one that it builds on. The exit
    status is 2 if there is an error, and 0 if there are only warnings.
    """
    summaries = []
    with prints_aside():
        loaded, findings = examine(pack)
        if loaded is not None:
            loaded, tuned, others = _divided(packs, loaded, pack)
            trial = Trial(loaded, pack, tuned)
            for path in saves or (None,):
                game = load_game(path, player, data_dir=data_dir)
                trial.run(setup.make_advisor(game, others), path)
            findings, summaries = findings + trial.findings(), trial.summaries
    findings = sorted(set(findings))
    errors = sum(finding.is_error for finding in findings)
    for finding in findings:
        if finding.is_error or not as_json:
            click.echo(printable(finding), err=finding.is_error)
    if as_json:
        listed = [finding._asdict() for finding in findings]
        click.echo(json.dumps({"ok": not errors, "findings": listed, "trials": summaries}))
    else:
        for summary in summaries:
            click.echo(printable(summary))
        click.echo(
            f"{pack}: {_count(errors, 'error')}, {_count(len(findings) - errors, 'warning')}"
        )
    if errors:
        sys.exit(2)


def _divided(
    packs: setup.Packs, plugin: Plugin, spec: str
) -> tuple[Plugin, dict[str, float], setup.Packs]:
    """The plug-in less the rules left out, its settings, and what is asked of the other packs."""
    packs._replace(plugins={**packs.plugins, spec: plugin}).check_names()
    own = f"{plugin.pack.name}."
    left_out = [name.removeprefix(own) for name in packs.without if name.startswith(own)]
    tuned = {name: value for name, value in packs.tune.items() if name.startswith(own)}
    others = packs._replace(
        without=[name for name in packs.without if not name.startswith(own)],
        tune={name: value for name, value in packs.tune.items() if name not in tuned},
    )
    return attrs.evolve(plugin, pack=plugin.pack.without(*left_out)), tuned, others


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'s' * (number != 1)}"
