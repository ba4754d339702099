"""Rulesets: their types, the readers of their files, and the shipped ones."""

from freeciv_tms.game._ruleset import ruleset


def __getattr__(name: str) -> object:
    """Released pickles look for the ruleset's types under this package's own name."""
    return getattr(ruleset, name)
