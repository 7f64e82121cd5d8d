"""Games replayed: every question on offer, scored in the state that the asker was in."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import softmax

from vuma.behaviour.blocks import Block
from vuma.behaviour.noise import Indices
from vuma.behaviour.trials import Responses
from vuma.beliefs import BeliefModel, Floats
from vuma.studies.participants.logs import CONTRADICTION, NO_ANSWER, Log
from vuma.studies.participants.predictions import Models, Rule, asked_models, score_rules
from vuma.studies.participants.stimuli import Stimuli

_VALUES = 1_000_000  # of beliefs, or of usefulness, in a block


def stimuli_of(responses: Responses, models: Models) -> Stimuli:
    """What people saw, which for a log of games takes a replay."""
    return Replay(responses, models) if "step" in responses.trials else Stimuli(responses, models)


class Replay(Stimuli):
    """The trials of a log whose state is known. The others become exclusions.

    Asked questions leave the offer, unless the responses have `repeats`.
    """

    own_states = True

    def __init__(self, responses: Responses, models: Models) -> None:
        self.models, self.repeats = asked_models(responses, models), responses.repeats
        self.log = log = Log.of(responses, self.models)
        self._start, self._answers = log.start, max(m.likelihood.shape[2] for m in self.models)
        self._event = log.question * self._answers + log.answer.clip(0)
        self.impossible = np.zeros(len(log.trial), dtype=bool)  # whether each answer is
        for offer, places in self._parts(np.flatnonzero(self._heard), log.offer):
            for some in np.array_split(places, len(places) // self._size(offer, 1) + 1):
                self.impossible[some] = self.log_beliefs(some, after=True).max(1) == -np.inf
        log.end_after(self.impossible, CONTRADICTION)
        reasons = np.empty(len(log.trial), dtype=object)
        reasons[log.trial] = log.reason
        self.place = np.argsort(log.trial)[reasons == ""]  # of each trial that is kept, in the log
        super().__init__(responses.without(reasons, "its game had ended, since {}"), models)

    @cached_property
    def steps(self) -> Indices:
        """Each trial's step (T,), from 1."""
        return np.asarray(self.log.depth[self.place] + 1)

    def openings(self, rules: Sequence[Rule]) -> Iterator[Block]:
        return super().blocks(rules, np.flatnonzero(self.steps == 1))

    def blocks(self, rules: Sequence[Rule], trials: Indices | None = None) -> Iterator[Block]:
        trials = np.arange(len(self.place)) if trials is None else trials
        gone = 0 if self.repeats else self.steps - 1
        kinds = self.offer * (self.log.depth.max() + 1) + gone  # each has offers of one size
        for _, alike in self._parts(trials, kinds):
            alike = alike[np.argsort(self._states[alike], kind="stable")]
            state = self._states[alike]
            situation = np.append(0, state[1:] != state[:-1]).cumsum()
            size = self._size(self.offer[alike[0]], len(rules))
            cuts = np.searchsorted(situation, np.arange(size, situation[-1] + 1, size))
            for some, own in zip(np.split(alike, cuts), np.split(situation, cuts), strict=True):
                yield self._block(rules, some, own - own[0])

    def log_beliefs(self, places: Indices, after: bool = False) -> Floats:
        """ln P(hypothesis, answers so far), (n, H), before or `after` these places in the log."""
        model = self.models[self.log.offer[places[0]]]
        events, used = pd.factorize(self._event[(past := self._history(places, after))[0]])
        history = csr_array((np.ones(len(events)), events, past[1]), (len(places), len(used)))
        question, answer = np.divmod(used, self._answers)
        with np.errstate(divide="ignore"):
            heard = np.asarray(history @ np.log(model.likelihood[question, :, answer]))
            return np.asarray(heard + np.log(model.prior), dtype=float)

    def _block(self, rules: Sequence[Rule], trials: Indices, situation: Indices) -> Block:
        offer, places = int(self.offer[trials[0]]), self.place[trials]
        first = places[np.flatnonzero(np.diff(situation, prepend=-1))]
        model, name = self.models[offer], self.responses.offers[offer].model
        usefulness = score_rules(name, model, rules, softmax(self.log_beliefs(first), axis=1))
        open_ = np.ones((len(first), len(model.questions)), dtype=bool)
        if not self.repeats:
            asked = self.log.question[self._history(first, after=False)[0]]
            np.put_along_axis(open_, asked.reshape(len(first), -1), False, axis=1)
        shown = open_.nonzero()[1].reshape(len(first), -1)
        usefulness = usefulness[np.broadcast_to(open_[:, None], usefulness.shape)]
        response, given = pd.factorize((open_.cumsum(1) - 1)[situation, self.log.question[places]])
        return Block(
            offer,
            shown,
            usefulness.reshape(len(first), len(rules), -1),
            self.kind.ranks((np.arange(shown.shape[1]) == given[:, None]).astype(float)),
            trials,
            self.person[trials],
            situation,
            response,
        )

    def _history(self, places: Indices, after: bool) -> tuple[Indices, Indices]:
        """The earlier places in the game of each of `places`, end to end, and where each begins."""
        length = self.log.depth[places] + after
        edges = np.append(0, length.cumsum())
        return (self._start[places] - edges[:-1]).repeat(length) + np.arange(edges[-1]), edges

    @property
    def _heard(self) -> np.ndarray:
        return np.asarray((self.log.reason == "") & (self.log.answer != NO_ANSWER))

    @cached_property
    def _states(self) -> np.ndarray:
        """A number (T,) that trials share if they follow the same answers, in any order."""
        codes = np.random.default_rng(0).integers(2**64, size=self._event.max() + 1, dtype="u8")
        before = codes[self._event].cumsum() - codes[self._event]
        return np.asarray((before - before[self._start])[self.place])

    def _size(self, offer: int, rules: int) -> int:
        model: BeliefModel = self.models[offer]
        widest = max(len(model.hypotheses), rules * len(model.questions), self.log.depth.max())
        return max(1, _VALUES // int(widest))
