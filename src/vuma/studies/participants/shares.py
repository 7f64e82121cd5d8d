"""The shares of one study's people who follow each group of norms, and who follows which."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from vuma.behaviour.evidence import Evidence, Style
from vuma.behaviour.groups import Groups
from vuma.behaviour.noise import LEVELS, NoiseModel
from vuma.behaviour.verdict import DECISIVE, Fitted, Verdicts
from vuma.beliefs import Floats
from vuma.studies.intervals import credible, estimated_shares

FITTED = ["share", "share_low", "share_high", "exceedance", "protected_exceedance"]
OF_THE_NOISE = ["omnibus_risk", "noise", "noise_low", "noise_high", "atypical_share", "habit_share"]


class Population:
    """One study, fitted under M noise models. Its G groups are followed by the random responder."""

    def __init__(
        self,
        verdicts: Verdicts,
        study: int,
        people: int,
        groups: Groups,
        noises: Sequence[NoiseModel],
        evidence: Sequence[Evidence],
    ) -> None:
        self.people, self.groups, self.noises, self.evidence = people, groups, noises, evidence
        self.posteriors = [posterior.of([study]) for posterior in verdicts.posteriors]
        self.weights, self.fit = verdicts.weights[:, study], verdicts.fits[study]
        self.outcome, self.leader = verdicts.outcome[study], int(verdicts.leader[study])
        self.protected = verdicts.protected_exceedance[study]
        self.preferred = int(self.weights.argmax())

    @cached_property
    def by_model(self) -> Floats:
        """Draws (M, D, G + 1) of the shares."""
        draws: Floats = np.array([each.shares[0] for each in self.posteriors]) @ self.groups.member
        return draws

    @cached_property
    def shares(self) -> Floats:
        """The shares and their intervals (3, G + 1), with each noise model by its weight."""
        draws = Fitted(self.posteriors, self.weights[:, None]).draws(self.groups)
        return estimated_shares(draws[:, 0], self.people)

    @property
    def closest(self) -> int:
        """The group of norms with the largest share."""
        return int(self.shares[0, :-1].argmax())

    def summary(self) -> dict[str, object]:
        """The verdict, with what it rests on."""
        groups, leader, by_model = self.groups, self.leader, self.noise_table()
        preferred = by_model.iloc[self.preferred]
        return {
            "leading_group": groups.labels[leader] if leader >= 0 else "",
            "winner": "".join(np.compress(groups.alone & (groups.group == leader), groups.norms)),
            **{column: preferred[column] for column in OF_THE_NOISE},
            "verdict": str(self.outcome),
            "closest_group": groups.labels[self.closest],
            "noise_model": preferred["noise_model"],
            "noise_model_weight": preferred["weight"],
            "r_hat": by_model["r_hat"].max(),
            "effective_size": by_model["effective_size"].min(),
            "fit_p": self.fit.p_value[0],
            "fit_gap": self.fit.gap[0],
            "fit_gap_by_chance": self.fit.chance_gap[0],
        }

    def share_table(self) -> pd.DataFrame:
        exceedance = self.weights @ [posterior.exceedance[0] for posterior in self.posteriors]
        columns = [*self.shares, exceedance, self.protected]
        return pd.DataFrame(dict(zip(FITTED, columns, strict=True)))

    def noise_table(self) -> pd.DataFrame:
        """What each noise model finds by itself."""
        rows = []
        for noise, weight, posterior, draws in zip(
            self.noises, self.weights, self.posteriors, self.by_model, strict=True
        ):
            style, top = Style.at(posterior.quantiles[0]), posterior.exceedance[0].argmax()
            places = np.array([style.typical.mean(), *credible(style.typical)])
            typical = np.interp(places, np.linspace(0, 1, len(LEVELS)), LEVELS)
            rows.append(
                {
                    "noise_model": noise.name,
                    "weight": weight,
                    "largest_group": self.groups.labels[top],
                    "share": draws[:, top].mean(),
                    "protected_exceedance": posterior.protected_exceedance()[0, top],
                    "omnibus_risk": posterior.omnibus_risk[0],
                    **dict(zip(["noise", "noise_low", "noise_high"], typical, strict=True)),
                    "atypical_share": style.atypical.mean(),
                    "habit_share": 1 - style.habits[0].mean() if len(style.habits) > 1 else np.nan,
                    "r_hat": posterior.r_hat[0],
                    "effective_size": posterior.effective_size[0],
                }
            )
        return pd.DataFrame(rows)

    def larger(self) -> Floats:
        """P(one group's share exceeds another's), (G, G), under the least sure open noise model."""
        draws = self.by_model[self.weights > 1 - DECISIVE, :, :-1]
        larger = [(draws[..., [g]] > draws).mean(1).min(0) for g in range(self.groups.random)]
        return np.array(larger)

    def own_fits(self) -> dict[str, Floats]:
        """Each participant's log ratio, noise and temperature (N, K + 1), if they follow a norm."""
        groups, found = self.groups, {}
        column = np.full(len(groups.norms) + 1, -1)
        column[groups.followed] = np.arange(len(groups.followed))
        temperature = np.full((len(self.evidence[0].pattern), len(column)), np.nan)
        for model, (noise, evidence) in enumerate(zip(self.noises, self.evidence, strict=True)):
            style = Style.at(self.posteriors[model].quantiles[0])
            ratio, level = (x[:, column][evidence.pattern] for x in evidence.own(style, LEVELS))
            level[:, column < 0] = np.nan
            if model == self.preferred:
                found = {"log_ratio": ratio, "noise": level}
            for k, by_level in enumerate(noise.temperatures(len(groups.norms))):
                if not np.isnan(by_level).all():
                    temperature[:, k] = np.interp(level[:, k], LEVELS, by_level)
        return found | {"temperature": temperature}
