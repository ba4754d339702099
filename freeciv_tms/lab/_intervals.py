"""Estimates with 95% confidence intervals, over independent games. Means use Student's t."""

from collections.abc import Sequence
from math import inf, sqrt
from statistics import fmean, stdev

import attrs

CONFIDENCE = 0.95


@attrs.frozen
class Estimate:
    """A value and its interval. One game gives no interval."""

    value: float
    low: float | None = None
    high: float | None = None

    def __format__(self, spec: str) -> str:
        if self.low is None or self.high is None:
            return format(self.value, spec)
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"

    def within(self, least: float, most: float = inf) -> "Estimate":
        """With the interval cut to the values that are possible."""
        if self.low is None or self.high is None:
            return self
        return Estimate(self.value, max(self.low, least), min(self.high, most))

    def json(self) -> dict[str, float | None]:
        return attrs.asdict(self)


def mean(sample: Sequence[float]) -> Estimate:
    return _around(fmean(sample), sample)


def share(outcomes: Sequence[bool]) -> Estimate:
    """How often it is so, with Wilson's interval, which stays honest at none and at all."""
    from scipy.stats import binomtest

    found = binomtest(sum(outcomes), len(outcomes))
    low, high = found.proportion_ci(CONFIDENCE, method="wilson")
    return Estimate(fmean(outcomes), float(low), float(high))


def difference(ours: Sequence[float], theirs: Sequence[float]) -> Estimate:
    """The mean difference within pairs, which cancels the luck that a pair shares."""
    return mean([a - b for a, b in zip(ours, theirs, strict=True)])


def ratio(ours: Sequence[float], theirs: Sequence[float]) -> Estimate | None:
    """The ratio of paired means, with the delta method's interval. None over a mean of zero."""
    base = fmean(theirs)
    if not base:
        return None
    value = fmean(ours) / base
    return _around(value, [(a - value * b) / base for a, b in zip(ours, theirs, strict=True)])


def _around(value: float, spread: Sequence[float]) -> Estimate:
    from scipy.special import stdtrit

    n = len(spread)
    if n < 2:
        return Estimate(value)
    margin = float(stdtrit(n - 1, (1 + CONFIDENCE) / 2)) * stdev(spread) / sqrt(n)
    return Estimate(value, value - margin, value + margin)
