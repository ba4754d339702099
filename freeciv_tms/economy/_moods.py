"""How a city's citizens feel.

Working citizens stand on a ladder: angry, unhappy, content, happy. Luxury, buildings, foreigners,
soldiers and wonders move them along it, in that order and each by its own rule. Specialists are
not on the ladder. The rules are Freeciv's, the same from 3.0 to 3.2.
"""

from functools import lru_cache
from typing import NamedTuple

_STEPS_TO_BLISS = 3  # from angry to happy


class Moods(NamedTuple):
    """How many of a city's working citizens feel each way."""

    happy: int
    content: int
    unhappy: int
    angry: int

    @property
    def balance(self) -> int:
        """Steps up the ladder that the city has to spare. Below zero it is in disorder."""
        return self.happy - self.unhappy - 2 * self.angry

    def _are_happy(self, size: int) -> bool:
        """Whether they are cheerful enough for a city of this size to celebrate."""
        return self.unhappy + self.angry == 0 and 2 * self.happy >= size


class MoodInputs(NamedTuple):
    """Everything that decides a city's moods, but for its luxury and its specialists."""

    size: int
    born_content: int  # negative in an empire so large that citizens are born angry
    happy_cost: int
    make_content: int
    enemy_citizens: int
    martial_law: int
    war_weariness: int
    make_happy: int
    force_content: int
    no_unhappy: bool

    def moods(self, luxury: int, specialists: int) -> Moods:
        steps = luxury // self.happy_cost if self.happy_cost else _STEPS_TO_BLISS * self.size
        return _moods(self, steps, specialists)

    def luxury_for_order(self, specialists: int) -> int:
        """The least luxury that keeps order.

        Where no amount would, as when the army is too far from home, the steps that are still
        missing with everybody's luxury paid are priced at the same rate.
        """
        return _steps_to_order(self, specialists) * self.happy_cost


@lru_cache(maxsize=1 << 12)
def _steps_to_order(mood_inputs: MoodInputs, specialists: int) -> int:
    for steps in range(_STEPS_TO_BLISS * mood_inputs.size + 1):
        balance = _moods(mood_inputs, steps, specialists).balance
        if balance >= 0:
            return steps
    return steps - balance


@lru_cache(maxsize=1 << 14)
def _moods(mood_inputs: MoodInputs, luxury_steps: int, specialists: int) -> Moods:
    workers = mood_inputs.size - specialists
    # Specialists are drawn from the content citizens first.
    content = max(0, min(mood_inputs.size, mood_inputs.born_content) - specialists)
    angry = max(0, min(-mood_inputs.born_content, workers))
    moods = Moods(0, content, workers - content - angry, angry)
    moods = _indulge(moods, luxury_steps)
    moods = _calm(moods, mood_inputs.make_content)
    moods = _upset(moods, mood_inputs.enemy_citizens)
    moods = _calm(moods, mood_inputs.martial_law)
    moods = _upset(moods, mood_inputs.war_weariness)
    moods, unspent = _cheer(moods, mood_inputs.make_happy)
    if mood_inputs.no_unhappy:
        return Moods(moods.happy, workers - moods.happy, 0, 0)
    return _calm(moods, unspent + mood_inputs.force_content)


def _indulge(moods: Moods, steps: int) -> Moods:
    """Luxury soothes the angry, then cheers, and an odd step left over makes one content."""
    happy, content, unhappy, angry = moods
    soothed = max(0, min(steps, angry))
    moods, unspent = _cheer(
        Moods(happy, content, unhappy + soothed, angry - soothed), steps - soothed
    )
    return _calm(moods, unspent)


def _cheer(moods: Moods, steps: int) -> tuple[Moods, int]:
    """Make the content happy, then the unhappy at two steps each. Also gives the steps left."""
    if steps <= 0:
        return moods, steps
    happy, content, unhappy, angry = moods
    pleased = min(steps, content)
    won_over = min((steps - pleased) // 2, unhappy)
    cheered = Moods(happy + pleased + won_over, content - pleased, unhappy - won_over, angry)
    return cheered, steps - pleased - 2 * won_over


def _calm(moods: Moods, steps: int) -> Moods:
    """Raise the angry, then the unhappy, but nobody above content."""
    if steps <= 0:
        return moods
    happy, content, unhappy, angry = moods
    soothed = min(steps, angry)
    calmed = min(steps - soothed, unhappy + soothed)
    return Moods(happy, content + calmed, unhappy + soothed - calmed, angry - soothed)


def _upset(moods: Moods, steps: int) -> Moods:
    """Lower the content, then the happy, but nobody below unhappy."""
    if steps <= 0:
        return moods
    happy, content, unhappy, angry = moods
    soured = min(steps, content)
    lost = min((steps - soured) // 2, happy)
    dimmed = min(steps - soured - 2 * lost, happy - lost)
    return Moods(happy - lost - dimmed, content - soured + dimmed, unhappy + soured + lost, angry)
