"""Whole-number division that rounds up, as counts of turns do."""


def divided_up(amount: int, step: int) -> int:
    """How many steps it takes to cover the amount."""
    return -(-amount // step)
