"""Which norm do people follow? The whole analysis of one study's responses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from vuma.behaviour.trials import Exclusion, Responses
from vuma.behaviour.verdict import Outcome
from vuma.defaults import SEED
from vuma.display import Result
from vuma.errors import InputError, check_type
from vuma.norms.catalogue import Norms, resolve
from vuma.norms.names import NELSON, check_families
from vuma.norms.questions import Norm
from vuma.seeds import generator
from vuma.studies.participants import tables
from vuma.studies.participants.cohorts import covariates
from vuma.studies.participants.entropy_map import MAP_COLUMNS, entropy_map
from vuma.studies.participants.findings import NOT_FITTED, findings
from vuma.studies.participants.fitting import FittedStudy
from vuma.studies.participants.games import GAMES, LENGTHS, game_table, length_table
from vuma.studies.participants.misfit import FIT_COLUMNS, fit_table
from vuma.studies.participants.predictions import Models, Rule, outside_rules
from vuma.studies.participants.replay import Replay, stimuli_of
from vuma.studies.participants.stimuli import Stimuli
from vuma.studies.participants.summaries import Unreported, pattern_table, question_table
from vuma.studies.participants.wording import verdict_in_words

MAX_ROWS = 700_000  # participants times norms
MAX_RESPONSES = 10_000_000  # with each row counted for all the people it stands for


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Result):
    """A study's tables. docs/participants.md describes them; one that does not apply is empty."""

    norms: pd.DataFrame
    groups: pd.DataFrame
    participants: pd.DataFrame
    patterns: pd.DataFrame
    questions: pd.DataFrame
    exclusions: pd.DataFrame
    summary: pd.DataFrame
    reading: pd.DataFrame
    fit: pd.DataFrame
    noise_models: pd.DataFrame
    comparisons: pd.DataFrame
    trials: pd.DataFrame
    efficiency: pd.DataFrame
    conditions: pd.DataFrame
    condition_shares: pd.DataFrame
    people: pd.DataFrame
    weights: pd.DataFrame
    contrasts: pd.DataFrame
    slopes: pd.DataFrame
    steps: pd.DataFrame
    games: pd.DataFrame
    lengths: pd.DataFrame
    sharma_mittal: pd.DataFrame

    @property
    def finding(self) -> str:
        verdict = verdict_in_words(self.summary.iloc[0].to_dict())
        return verdict + " That is for everyone together: see `conditions`." * (
            len(self.conditions) > 1
        )

    def _shown(self) -> tuple[str, pd.DataFrame]:
        if self.groups["share"].isna().all():
            return self.finding, self.norms[["norm", "mean_spearman", "mean_pearson"]]
        return self.finding, self.groups.drop(columns=["norms", "exceedance"])


def analyse(
    responses: Responses,
    models: Models,
    norms: Norms = NELSON,
    seed: int = SEED,
    unreported: Unreported | None = None,
    averaged: bool = False,
    *,
    noise_model: str = "both",
    normalise: str = "none",
    families: Mapping[str, Sequence[str]] | None = None,
    predictions: pd.DataFrame | None = None,
    blend: Sequence[str] = (),
    heat_map: Mapping[str, Sequence[float]] | None = None,
) -> Analysis:
    """Which norm do people follow? Compare a study's responses with each norm's predictions.

    Parameters
    ----------
    responses
        What `read_responses` returned.
    models
        The model or space that people saw, or several by the names that the responses use.
    norms
        Names, such as "impact" or "sharma_mittal(2, 5)", or functions of a prior and a likelihood.
        One that cannot score the models is left out.
    seed
        The same seed gives the same result.
    unreported
        People whose responses are unknown. They count in n and the means, but not in the fit.
    averaged
        The responses are means over people, so they are only described: nothing is tested or
        fitted.
    noise_model
        "order" (Mallows), "softmax" or "both".
    normalise
        With "sum", softmax sees each value as a share of its trial's total.
    families
        Named lists of norms, each of which counts as one group.
    predictions
        Outside rules, which join the norms: the columns `model` and `question`, and one for each.
    blend
        Two norms, between which each person's weight is estimated.
    heat_map
        The `orders` and `degrees` of the Sharma-Mittal entropies that the table `sharma_mittal`
        correlates with the responses.

    Returns
    -------
    Analysis
        Its `finding` in words, and the tables that docs/participants.md describes.

    Examples
    --------
    >>> model = vuma.read_model("resources/nelson2005/vuma_experiment.csv")
    >>> rankings = vuma.read_responses("resources/nelson2005/rankings.csv", model)
    >>> result = vuma.analyse(rankings, model, ["diagnosticity", "information_gain"])
    >>> result.norms["exact_matches"].tolist()
    [0, 48]
    """
    check_type("responses", responses, Responses, "what read_responses gives")
    check_type("noise_model", noise_model, str, "both, order or softmax")
    check_type("unreported", unreported, Unreported | None, "Unreported(count, mean_spearman)")
    stimuli, unreported = stimuli_of(responses, models), unreported or Unreported(0)
    rules = _rules(stimuli, norms, predictions, blend, families or {})
    _check_size(stimuli, len(rules), unreported.count)
    known = covariates(stimuli.responses)
    if averaged and (blend or known or "condition" in responses.trials):
        raise InputError(
            "`averaged` responses are only described: no condition, covariate or blend."
        )
    if heat_map and set(heat_map) != {"orders", "degrees"}:
        raise InputError("`heat_map` takes the two keys orders and degrees.")
    entropies = entropy_map(stimuli, **heat_map) if heat_map else pd.DataFrame(columns=MAP_COLUMNS)
    study = FittedStudy(
        stimuli, rules, seed, None if averaged else noise_model, normalise, families, blend
    )
    finest, ids = study.conditions or study.everyone, stimuli.responses.participants
    both = [each for each in (study.everyone, study.conditions) if each]
    return Analysis(
        **_of_everyone(study, rules, unreported, averaged),
        **_of_games(study, rules),
        efficiency=pd.concat([study.efficiency.table(x.cohorts) for x in both], ignore_index=True),
        conditions=pd.concat([each.condition_table() for each in both], ignore_index=True),
        condition_shares=pd.concat([each.share_table() for each in both], ignore_index=True),
        people=finest.people_table(ids),
        weights=finest.weight_table(ids),
        contrasts=finest.contrast_table(),
        slopes=study.everyone.slope_table(generator(seed, "slopes"), known),
        sharma_mittal=entropies,
        trials=study.efficiency.trial_table(finest.cohorts),  # last, since it may be very large
    )


def _rules(
    stimuli: Stimuli,
    norms: Norms,
    predictions: pd.DataFrame | None,
    blend: Sequence[str],
    families: Mapping[str, Sequence[str]],
) -> list[Rule]:
    """The norms that can score the models, with any that are blended, and the outside rules."""
    outside = [] if predictions is None else outside_rules(predictions, stimuli.responses)
    listed = resolve(norms)
    names = [norm.name for norm in listed] + [rule.name for rule in outside]
    if len(set(names)) < len(names):
        raise InputError("A column of the predictions has the name of a norm: rename it.")
    if blend and (isinstance(blend, str) or not len(set(blend)) == len(blend) == 2):
        raise InputError(f"`blend` takes two different norms, not {blend!r}.")
    added = resolve([name for name in blend if name not in names])
    check_families(families, names + [norm.name for norm in added])
    rules: list[Rule] = [*resolve([*listed, *added], stimuli.models), *outside]
    if not rules or set(blend) - {rule.name for rule in rules}:
        which = "A norm in `blend` cannot" if rules else "None of the norms can"
        raise InputError(f"{which} score all the models that people responded to.")
    return rules


def _check_size(stimuli: Stimuli, norms: int, unreported: int) -> None:
    trials = stimuli.trials
    if unreported and (len(stimuli.models) > 1 or trials.max() > 1):
        raise InputError("`unreported` is for a study of one model, with one response a person.")
    if len(trials) * (norms + 1) > MAX_ROWS:
        raise InputError(
            f"With {norms} norms a study takes up to {MAX_ROWS // (norms + 1):,} "
            f"participants, not {len(trials):,}. Give people who respond alike one row and a count."
        )
    if stimuli.responses.counts @ trials.astype(float) + unreported > MAX_RESPONSES:
        raise InputError(f"A study takes up to {MAX_RESPONSES:,} responses, counts included.")


def _of_everyone(
    study: FittedStudy, rules: Sequence[Rule], unreported: Unreported, averaged: bool
) -> dict[str, pd.DataFrame]:
    stimuli, groups, agreement = study.stimuli, study.groups, study.agreement
    responses, population = stimuli.responses, next(iter(study.everyone.populations), None)
    found = NOT_FITTED | {"verdict": "" if averaged else str(Outcome.NO_PREDICTION)}
    fit, by_model = pd.DataFrame(columns=FIT_COLUMNS), pd.DataFrame(columns=["noise_model"])
    if population:
        found = findings(stimuli, study.sample, rules, population)
        fit, by_model = fit_table(stimuli, study.sample, population), population.noise_table()
    unseen = unreported.spearman(groups.norms, groups.alike)
    by_group = tables.group_table(groups, population)
    by_norm = tables.norm_table(agreement, groups, by_group, unreported, unseen)
    by_norm["winner"] = by_norm["norm"] == found["winner"]
    if averaged:
        by_norm[["chance", "chance_mean", "chance_sd", "z", "p_value", "spearman_error"]] = np.nan
    patterns, questions = [], []
    for block in stimuli.openings(rules):
        patterns.append(pattern_table(stimuli, block, groups.norms, unreported.count, unseen))
        questions.append(question_table(stimuli, block, groups.norms))
    summary = {"response": responses.kind.name, "averaged": averaged}
    summary |= tables.head_count(responses, stimuli.trials, unreported.count)
    exclusions = pd.DataFrame(responses.exclusions, columns=Exclusion._fields)
    membership = study.everyone.membership
    return {
        "norms": by_norm,
        "groups": by_group,
        "participants": tables.participant_table(agreement, groups, population, membership),
        "patterns": pd.concat(patterns, ignore_index=True),
        "questions": pd.concat(questions, ignore_index=True),
        "exclusions": exclusions.assign(file=responses.excluded.get("file")),
        "summary": pd.DataFrame([summary | {"groups": len(set(groups.group))} | found]),
        "reading": pd.DataFrame(responses.reading, columns=["item", "value"]),
        "fit": fit,
        "noise_models": by_model,
        "comparisons": tables.comparison_table(agreement, groups, population),
    }


def _of_games(study: FittedStudy, rules: Sequence[Rule]) -> dict[str, pd.DataFrame]:
    replay = study.stimuli
    if not isinstance(replay, Replay):
        columns = {"steps": ["condition", "step"], "games": GAMES, "lengths": LENGTHS}
        return {table: pd.DataFrame(columns=names) for table, names in columns.items()}
    cohorts = [each.cohorts for each in (study.everyone, study.conditions) if each]
    steps = [study.efficiency.step_table(each, replay.steps) for each in cohorts]
    games = game_table(replay, cohorts[-1])
    lengths = length_table(replay, games, [rule for rule in rules if isinstance(rule, Norm)])
    return {"steps": pd.concat(steps, ignore_index=True), "games": games, "lengths": lengths}
