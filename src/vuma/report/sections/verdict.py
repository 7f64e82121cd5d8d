"""A study's verdict on the norms, in sentences. Whatever undermines it comes first."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from vuma.behaviour.convergence import CONVERGED
from vuma.behaviour.fit import SIGNIFICANT
from vuma.behaviour.groups import RANDOM
from vuma.behaviour.verdict import DECISIVE, Outcome
from vuma.display import counted, percent
from vuma.figures.names import capital, words
from vuma.report.run import Run
from vuma.report.wording import at_most, listed, stated


def group_words(group: str, norms: pd.DataFrame) -> str:
    """Such as "information gain or KL distance". `norms` is the study's table of them."""
    first, *others = members = _members(group, norms)
    if len(others) > 2:
        return f"{first} or any of {len(others)} norms like it"
    return " or ".join(members)


def _members(group: str, norms: pd.DataFrame) -> list[str]:
    """A group's norms, in words. A family counts as one."""
    if group == RANDOM:
        return ["random responding"]
    members = norms["norm"][norms["group"] == group].tolist()
    if group == " / ".join(members):
        return list(map(words, members))
    return [f"the family {words(group)}"]


def verdict(run: Run, folder: str) -> tuple[list[str], list[str]]:
    """The short finding, and the results in full, of the study whose results are in `folder`."""
    study = _Wording(run, folder)
    summary = study.summary
    if summary["verdict"] == Outcome.NO_PREDICTION:
        finding = (
            "No listed norm predicts anything here: each finds all the questions equally useful. "
            "So the study cannot say what people follow."
        )
        return [finding], [finding]
    if summary["verdict"] == Outcome.NOT_CONVERGED:
        finding = (
            f"There is no verdict, because the fit did not converge (R-hat {summary['r_hat']:.2f}, "
            f"which must be under {CONVERGED}). Do not use the shares."
        )
        return [finding, "Fewer norms may help."], [finding]
    (first, *lead), unlisted = study.lead(), study.unlisted()
    lead += [study.beaten(), study.only_avoids_useless()]
    short = [first, *lead, unlisted if summary["verdict"] == Outcome.LEADER else ""]
    full = [first, *study.evidence(), *lead, unlisted, *study.checks()]
    return list(filter(None, short)), list(filter(None, full))


class _Wording:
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
                "The listed norms do not account for these responses, so none leads.",
                f"{capital(self.name(closest))} only comes closest.",
            ]
        if summary["leading_group"] == RANDOM:
            return [
                f"No listed norm leads. An estimated {self.share(RANDOM)} respond as if at random."
            ]
        if summary["verdict"] == Outcome.LEADER:
            leader = summary["leading_group"]
            alike = len(_members(leader, self.norms)) > 1
            return [
                f"Among the listed norms, the largest share, an estimated {self.share(leader)}, "
                f"follows {self.name(leader)}{', which this design cannot tell apart' * alike}."
            ]
        top = self.groups["group"].iloc[self.groups["share"].argmax()]
        sentences = [
            "No norm leads.",
            f"The largest estimated share, {self.share(top)}, is for {self.name(top)}.",
        ]
        if summary["verdict"] == Outcome.NOISE_MODEL:
            found = listed(map(self.finds, self.noise.index))
            sentences.append(f"Whether one leads depends on the noise model: {found}.")
        return sentences

    def evidence(self) -> list[str]:
        """The numbers behind the first sentence."""
        if self.summary["verdict"] == Outcome.MISFIT:
            return [self.gap(), self.unexplained()]
        top = stated("protected exceedance probability", self.groups["protected_exceedance"].max())
        if self.summary["verdict"] == Outcome.LEADER:
            return [
                f"Its lead is decisive ({top}).",
                "A rule that was not listed, but predicts nearly the same, is not ruled out.",
            ]
        return [f"No share is clearly the largest (highest {top})."]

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
            f"The largest gap is {100 * self.summary['fit_gap']:.0f} percentage points, against "
            f"about {100 * self.summary['fit_gap_by_chance']:.0f} by chance: "
            f"{worst['observed']:.0%} of responses {worst['measure']}{where}, where the fit "
            f"predicts {worst['predicted']:.0%} ({stated('p', self.summary['fit_p'])} for the "
            "whole fit)."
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

    def only_avoids_useless(self) -> str:
        summary = self.summary
        if summary["leading_group"] == RANDOM or not summary["only_avoids_useless"]:
            return ""
        stands = "the finding is" if summary["verdict"] == Outcome.LEADER else "a lead would show"
        return (
            f"Here {self.name(summary['closest_group'])} does little but separate useful questions "
            f"from useless ones, so {stands} only that people avoid useless questions."
        )

    def unlisted(self) -> str:
        """What else would have given the same finding."""
        others = self.summary["same_as_unlisted"]
        if self.summary["leading_group"] == RANDOM or not (isinstance(others, str) and others):
            return ""
        return (
            f"{capital(self.name(self.summary['closest_group']))} predicts the same here as "
            f"{listed(map(words, others.split(', ')))}, which the study did not list."
        )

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

        def names(groups: Iterable[str]) -> str:
            return listed((name for g in groups for name in _members(g, self.norms)), 8)

        return (
            f"The responses do favour {names(ahead.index)} over {names(behind)}, in exact matches "
            "and in the share of people."
        )

    def checks(self) -> list[str]:
        summary, sentences = self.summary, []
        if summary["verdict"] != Outcome.MISFIT:
            small = "is not perfect, but " if summary["fit_p"] <= SIGNIFICANT else ""
            sentences.append(
                f"The fit {small}reproduces every share of responses to within "
                f"{at_most(summary['fit_gap'])} ({stated('p', summary['fit_p'])}). By chance, the "
                f"largest gap would be about {100 * summary['fit_gap_by_chance']:.0f}."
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
        sentences.append(
            f"The fit puts people's typical noise at {summary['noise']:.2f} (95% interval "
            f"{summary['noise_low']:.2f} to {summary['noise_high']:.2f}). The chains converged "
            f"(largest R-hat {summary['r_hat']:.3f}, smallest effective sample size "
            f"{summary['effective_size']:,.0f})."
        )
        return sentences
