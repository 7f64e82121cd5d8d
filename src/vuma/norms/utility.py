"""Utility gain: what a question adds to the payoff of the best decision (Nelson, 2005)."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NoReturn

import numpy as np

from vuma.beliefs import Floats, Payoffs
from vuma.errors import InputError
from vuma.norms.questions import Norm, Questions
from vuma.norms.shortcuts import Beliefs, Sums


def _unpaid(_: Questions) -> NoReturn:
    """Utility gain: Σ_a max_d Σ_h P(h, a) u(d, h) - max_d Σ_h P(h) u(d, h), for payoffs u."""
    raise InputError("utility_gain needs a model with payoffs.")


UTILITY_GAIN = Norm("utility_gain", _unpaid, _unpaid, needs_payoffs=True)


def with_payoffs(norms: Iterable[Norm], payoffs: Payoffs | None) -> list[Norm]:
    """`norms`, in which utility gain scores by these payoffs, if there are any."""
    return [_utility_gain(payoffs) if payoffs and norm.needs_payoffs else norm for norm in norms]


def _utility_gain(payoffs: Payoffs) -> Norm:
    regret = payoffs.regret  # (D, H)

    def question(q: Questions) -> Floats:
        return _gain(np.tensordot(regret, q.joint, 1))

    def shortcut(b: Beliefs[Sums]) -> Floats:
        return _gain(np.stack([b.answers.sums(b.weights * each) for each in regret])) / b.total

    def answer(q: Questions) -> Floats:
        """The best decision's expected payoff after the answer, less that before."""
        after, before = (np.tensordot(payoffs.values, p, 1) for p in (q.posterior, q.prior))
        return np.where(q.telling, after.max(axis=0) - before.max(axis=0), 0.0)

    return replace(
        UTILITY_GAIN,
        question=question,
        answer=answer,
        if_certain=shortcut,
        if_noisy=shortcut,
        needs_payoffs=False,
    )


def _gain(regrets: Floats) -> Floats:
    """What the best decision without the answer loses against the best decision with it.

    `regrets` (D, A, ...) holds the sum over hypotheses of P(h, a) times each decision's regret.
    """
    loss = regrets - regrets.min(axis=0)
    loss *= loss > 1e-12 * regrets  # less is rounding
    gain: Floats = loss.sum(axis=1).min(axis=0)
    return gain
