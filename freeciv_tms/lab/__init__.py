"""Experiments: seeded games on a cluster, stored one by one and reported with intervals.

Running one needs the `lab` extra. Importing this package does not.
"""

from freeciv_tms.lab._catalogue import experiments
from freeciv_tms.lab._experiment import Experiment, LabError, Report, Result, Table, Trial, option
from freeciv_tms.lab._paired import Paired
from freeciv_tms.lab._runner import run_experiment

__all__ = [
    "Experiment",
    "LabError",
    "Paired",
    "Report",
    "Result",
    "Table",
    "Trial",
    "experiments",
    "option",
    "run_experiment",
]
