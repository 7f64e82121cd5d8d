"""The report on the shares of people who follow each norm: the verdict, its method and tables."""

from typing import Any

import pandas as pd

from vuma.behaviour.convergence import CONVERGED
from vuma.behaviour.fit import NEGLIGIBLE, SIGNIFICANT
from vuma.behaviour.verdict import DECISIVE, Outcome
from vuma.display import counted
from vuma.figures.names import capital
from vuma.report.run import Run
from vuma.report.sections.account import Account
from vuma.report.sections.verdict import group_words, verdict
from vuma.report.tables import Column, ReportTable, chances, named

_NOISE = {
    "order": "a model of errors in the order of the questions (Mallows, 1957)",
    "softmax": "a softmax of their usefulness (Luce, 1959; Plackett, 1975)",
}
_DOUBTS = {
    Outcome.MISFIT: ". The fit fails, so they do not say what people follow",
    Outcome.NOT_CONVERGED: ". The fit did not converge, so do not use them",
}


def shares(run: Run, folder: str, normalise: str) -> Account:
    summary = run.table(f"{folder}/summary").iloc[0]
    if summary["averaged"]:
        return Account()
    finding, results = verdict(run, folder)
    if summary["unreported"]:
        caveat = (
            f"The fit leaves out {counted(summary['unreported'], 'more person', 'more people')} "
            "whose responses matched no norm and are unreported"
        )
        finding.append(f"{caveat}.")
        results.append(f"{caveat}, so it understates noise. They count in the matches.")
    if run.table(f"{folder}/fit").empty:
        return Account(finding, results)
    noise = run.table(f"{folder}/noise_models")
    methods = _methods(summary, noise["noise_model"].tolist(), normalise)
    return Account(finding, results, methods, _tables(run, folder, summary["verdict"]))


def _methods(summary: "pd.Series[Any]", noises: list[str], normalise: str) -> list[str]:
    sentences = [
        "The share of people who follow each norm was estimated in a random-effects model (Stephan "
        "et al., 2009), in which each person follows one norm or responds at random. Norms that "
        "predict the same on these stimuli formed one group. The shares had a Dirichlet prior, "
        "with weight 1/2 for each group and 1 for random responding.",
        f"Slips were described by {' and by '.join(_NOISE[noise] for noise in noises)}.",
    ]
    if "softmax" in noises and normalise != "none":
        sentences.append(f"The softmax took each value as a share of its trial's {normalise}.")
    if len(noises) > 1:
        sentences.append(
            "Results were averaged over the two, with weights from WAIC (Watanabe, 2010), "
            "discounted by its spread over people."
        )
    if pd.notna(summary["habit_share"]):
        sentences.append("Someone who met a stimulus again could repeat a response out of habit.")
    return [
        *sentences,
        f"The posterior was sampled by Markov chains, which had to reach a split R-hat under "
        f"{CONVERGED} (Gelman et al., 2013). The fit was checked against studies simulated from "
        f"it, and failed if p was {SIGNIFICANT} or less and some share of responses was off by "
        f"{100 * NEGLIGIBLE:.0f} percentage points or more. A group was said to lead only if the "
        f"fit held and its protected exceedance probability (Rigoux et al., 2014) passed "
        f"{DECISIVE}. One group was favoured over another if it had the larger share with "
        f"probability over {DECISIVE}, and more matches beyond chance at p < {1 - DECISIVE:.2f}.",
    ]


def _tables(run: Run, folder: str, outcome: Outcome) -> list[ReportTable]:
    groups, noise, norms, pairs = (
        run.table(f"{folder}/{t}") for t in ("groups", "noise_models", "norms", "comparisons")
    )
    names = {group: capital(group_words(group, norms)) for group in groups["group"]}
    pairs = pairs[pairs["beats"].astype(bool)]
    by_group = [
        Column("Group", groups["group"].map(names)),
        Column("Share (%)", groups["share"] * 100, 1),
        Column("From (%)", groups["share_low"] * 100, 1),
        Column("To (%)", groups["share_high"] * 100, 1),
        chances("Protected exceedance", groups["protected_exceedance"]),
    ]
    by_noise = [
        named("Noise model", noise["noise_model"]),
        Column("Weight", noise["weight"], 2),
        Column("Largest share", noise["largest_group"].map(names)),
        chances("Protected exceedance", noise["protected_exceedance"]),
        Column("Noise", noise["noise"], 2),
        Column("R-hat", noise["r_hat"], 3),
        Column("Effective size", noise["effective_size"], 0),
    ]
    by_pair = [
        Column("Group", pairs["group_a"].map(names)),
        Column("Is ahead of", pairs["group_b"].map(names)),
        Column("In matches beyond chance (points)", 100 * pairs["match_difference"], 1),
        chances("p", pairs["p_value"]),
        chances("Probability of the larger share", pairs["larger_share"]),
    ]
    ahead = "Groups that are clearly ahead of others"
    title = "Shares of people, with 95% intervals" + _DOUBTS.get(outcome, "")
    each = "The fit under each noise model"
    return [
        ReportTable("shares", title, f"{folder}/groups", by_group),
        *[ReportTable("ahead", ahead, f"{folder}/comparisons", by_pair, True)] * bool(len(pairs)),
        ReportTable("noise", each, f"{folder}/noise_models", by_noise, folded=True),
    ]
