"""A study's verdict on the norms, in sentences. Whatever undermines it comes first."""

from typing import Any

import pandas as pd

from vuma.behaviour.convergence import CONVERGED
from vuma.behaviour.fit import SIGNIFICANT
from vuma.behaviour.groups import RANDOM
from vuma.behaviour.verdict import DECISIVE, Outcome
from vuma.figures.names import capital, words
from vuma.report.run import Run
from vuma.report.wording import counted, listed, percent


def group_words(group: str, norms: pd.DataFrame) -> str:
    """Such as "information gain or KL distance". `norms` is the study's table of them."""
    members = norms["norm"][norms["group"] == group].tolist()
    if group == RANDOM:
        return "random responding"
    if group == " / ".join(members):
        if len(members) > 3:
            return f"{words(members[0])} or any of {len(members) - 1} norms like it"
        return " or ".join(map(words, members))
    return f"the family {words(group)}"


def verdict(run: Run, folder: str) -> list[str]:
    """The sentences for the study whose results are in `folder`."""
    study = _Study(run, folder)
    summary = study.summary
    if summary["verdict"] == Outcome.NO_PREDICTION:
        return [
            "No listed norm predicts anything here: each finds all the questions equally useful. "
            "So the study cannot say what people follow."
        ]
    if summary["verdict"] == Outcome.NOT_CONVERGED:
        return [
            f"There is no verdict, because the fit did not converge (R-hat {summary['r_hat']:.2f}, "
            f"which must be under {CONVERGED}). Do not use the shares. Fewer norms may help."
        ]
    return list(filter(None, [*study.lead(), *study.meaning(), study.beaten(), *study.checks()]))


class _Study:
    def __init__(self, run: Run, folder: str) -> None:
        self.summary: pd.Series[Any] = run.table(f"{folder}/summary").iloc[0]
        self.norms, self.groups, self.fit, self.noise, self.pairs = (
            run.table(f"{folder}/{table}")
            for table in ("norms", "groups", "fit", "noise_models", "comparisons")
        )

    def name(self, group: str) -> str:
        return group_words(group, self.norms)

    def share(self, group: str) -> str:
        row = self.groups[self.groups["group"] == group].iloc[0]
        people = counted(self.summary["people"] - self.summary["unreported"], "person", "people")
        interval = f"95% interval {row['share_low']:.0%} to {row['share_high']:.0%}"
        return f"{percent(row['share'])} of {people} ({interval})"

    def lead(self) -> list[str]:
        summary, closest = self.summary, self.summary["closest_group"]
        if summary["verdict"] == Outcome.MISFIT:
            return [
                "The listed norms do not account for these responses, so none is named. "
                + self.gap(),
                self.unexplained(),
                f"Of those listed, {self.name(closest)} is only the closest.",
            ]
        if summary["leading_group"] == RANDOM:
            return [
                f"No listed norm leads. An estimated {self.share(RANDOM)} respond as if at random."
            ]
        if summary["verdict"] == Outcome.LEADER:
            leader = summary["leading_group"]
            alike = " or " in self.name(leader)
            return [
                f"The largest share, an estimated {self.share(leader)}, follows {self.name(leader)}"
                + ", which this design cannot tell apart" * alike
                + "."
            ]
        top = self.groups["group"].iloc[self.groups["share"].argmax()]
        sentences = [
            "No norm leads.",
            f"The largest estimated share, {self.share(top)}, is for {self.name(top)}.",
        ]
        if summary["verdict"] == Outcome.NOISE_MODEL:
            sentences.append(
                f"Its lead depends on the noise model: {listed(map(self.finds, self.noise.index))}."
            )
        return sentences

    def finds(self, row: int) -> str:
        model = self.noise.loc[row]
        decisive = model["protected_exceedance"] > DECISIVE
        found = self.name(str(model["largest_group"])) if decisive else "no leader"
        return f"{model['noise_model']} gives {found}"

    def gap(self) -> str:
        worst = self.fit.iloc[(self.fit["observed"] - self.fit["predicted"]).abs().argmax()]
        named = self.summary["models"] > 1 and isinstance(worst["model"], str) and worst["model"]
        where = f" in {worst['model']}" if named else ""
        return (
            f"The largest gap is {100 * self.summary['fit_gap']:.0f} points, against "
            f"{100 * self.summary['fit_gap_by_chance']:.0f} by chance: {worst['observed']:.0%} "
            f"{worst['measure']}{where}, where the fit predicts {worst['predicted']:.0%} "
            f"(p = {self.summary['fit_p']:.2g} for the whole fit)."
        )

    def unexplained(self) -> str:
        pattern, model, people, expected = (
            self.summary[f"unexplained_{what}"]
            for what in ("pattern", "model", "people", "expected")
        )
        if pd.isna(people):
            return ""
        where = f" in {model}" if self.summary["models"] > 1 else ""
        fit = f", where the fit expects {expected:.0f}" if pd.notna(expected) else ""
        return (
            f"The commonest response that no norm predicts is {pattern}{where}, from "
            f"{counted(round(people), 'person', 'people')}{fit}."
        )

    def meaning(self) -> list[str]:
        """What else would have given the same finding."""
        summary = self.summary
        if summary["leading_group"] == RANDOM:
            return []
        closest, unlisted = self.name(summary["closest_group"]), summary["same_as_unlisted"]
        sentences = []
        if summary["only_avoids_useless"]:
            stands = (
                "the finding is only"
                if summary["verdict"] == Outcome.LEADER
                else "a lead would show only"
            )
            sentences.append(
                f"Here {closest} does little but separate useful questions from useless ones, so "
                f"{stands} that people avoid useless questions."
            )
        if isinstance(unlisted, str) and unlisted:
            sentences.append(
                f"{capital(closest)} predicts the same here as "
                f"{listed(map(words, unlisted.split(', ')))}, which the study did not list."
            )
        return sentences

    def beaten(self) -> str:
        """Without a leader, the groups that are still clearly ahead of others."""
        wins = self.pairs[self.pairs["beats"].astype(bool)]
        if self.summary["verdict"] == Outcome.LEADER or wins.empty:
            return ""
        beaten = wins.groupby("group_a", sort=False)["group_b"].agg(frozenset)
        ahead = beaten[~beaten.index.isin(wins["group_b"])]
        behind = [g for g in self.groups["group"] if all(g in losers for losers in ahead)]
        if not behind:
            return ""

        def names(groups: list[str]) -> str:
            return listed(
                f"({n})" if " or " in n and len(groups) > 1 else n for n in map(self.name, groups)
            )

        verb = ("beats", "both beat", "all beat")[min(len(ahead), 3) - 1]
        return (
            f"The responses do show that {names(list(ahead.index))} {verb} {names(behind)}, in "
            "exact matches and in share."
        )

    def checks(self) -> list[str]:
        summary, sentences = self.summary, []
        if summary["verdict"] != Outcome.MISFIT:
            small = "The fit is not perfect, but close. " if summary["fit_p"] <= SIGNIFICANT else ""
            sentences.append(
                f"{small}The fit reproduces every share of responses to within "
                f"{counted(round(100 * summary['fit_gap']), 'point')}, against "
                f"{100 * summary['fit_gap_by_chance']:.0f} by chance (p = {summary['fit_p']:.2g})."
            )
        if len(self.noise) > 1:
            weight = summary["noise_model_weight"]
            sentences.append(
                f"The data {'prefer' if weight > 0.75 else 'lean only slightly to'} the "
                f"{summary['noise_model']} model of noise (weight {weight:.2f})."
            )
            other = int(self.noise["weight"].argmin())
            differs = self.noise["largest_group"][other] != summary["leading_group"]
            if summary["verdict"] == Outcome.LEADER and differs:
                sentences.append(f"The other, which they rule out, differs: {self.finds(other)}.")
        return sentences
