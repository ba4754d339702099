"""The learner as a decision-maker: it places citizens for food, and gets better at it."""

import random
from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs

from freeciv_tms.engine import KnowledgeBase
from freeciv_tms.facts import City, Reassign
from freeciv_tms.learning._placement.allocation import EFFECTS, Allocation
from freeciv_tms.learning._placement.cases import CaseLibrary
from freeciv_tms.learning._placement.influences import CITY_MODEL
from freeciv_tms.learning._placement.snapshots import snapshot

if TYPE_CHECKING:
    from freeciv_tms.advisor import Proposal


class Learner:
    """A decision-maker that learns which tiles feed a city, by experiment and by analogy.

    It chooses at most one `Reassign` proposal for each city, and nothing else; the `rules.workers`
    pack proposes them all. It never reads what a tile yields or what a plan would bring. What it
    learns goes into `library`. With `from_failure` off, it remembers a failure only as a nogood
    for that one tile in that one game. With `by_analogy` off, it maps nothing, and only looks up
    what came of tiles with the very same terrain and extras.
    """

    def __init__(
        self,
        library: CaseLibrary | None = None,
        *,
        seed: int = 0,
        from_failure: bool = True,
        by_analogy: bool = True,
    ) -> None:
        self._library = CaseLibrary() if library is None else library
        self._seed = seed
        self._from_failure = from_failure
        self._by_analogy = by_analogy
        self._cities: dict[City, Allocation] = {}
        if not len(self._library) and EFFECTS not in self._library.goals:
            self._library.goals.append(EFFECTS)

    @property
    def library(self) -> CaseLibrary:
        """Its cases, learning goals and scores."""
        return self._library

    def __call__(self, proposals: Sequence["Proposal"], kb: KnowledgeBase) -> list["Proposal"]:
        """Choose among the proposals. Each one chosen carries the learner's reason."""
        self.review(kb)
        kb.replace("qualitative model", CITY_MODEL)
        offers: dict[City, dict[Reassign, Proposal]] = {}
        for proposal in proposals:
            if isinstance(proposal.action, Reassign):
                offers.setdefault(proposal.action.city, {})[proposal.action] = proposal
        chosen = []
        for name, offered in sorted(offers.items()):
            if (city := snapshot(kb, name)) is None:
                continue
            if name not in self._cities:
                self._cities[name] = Allocation(self._library, self._from_failure, self._by_analogy)
            # Seeded by the occasion, so that asking twice gives one answer.
            occasion = (self._seed, len(self._library.scores), name, city.turn, city.worked)
            if choice := self._cities[name].choose(city, offered, random.Random(repr(occasion))):
                chosen.append(attrs.evolve(offered[choice.action], reason=choice.reason))
        return chosen

    def review(self, kb: KnowledgeBase) -> None:
        """Learn from the choices that have been carried out since the last call.

        Deciding does this too, but a city that has grown by then has spoilt its experiment.
        """
        for name, allocation in self._cities.items():
            if allocation.trial and (city := snapshot(kb, name)):
                allocation.review(city)

    def end_game(self, score: float) -> None:
        """Note how the game went, more being better, and forget its nogoods."""
        self._library.scores.append(score)
        self._cities.clear()
