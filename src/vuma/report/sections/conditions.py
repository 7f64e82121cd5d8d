"""The report on a study's conditions, covariates and blend."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtri

from vuma.behaviour.verdict import Outcome
from vuma.display import counted
from vuma.figures.names import capital, words
from vuma.report.run import Run
from vuma.report.sections.account import Account
from vuma.report.sections.verdict import group_words
from vuma.report.tables import Column, ReportTable, filled, named
from vuma.report.wording import listed, rounded

_NAMED = 3  # differences in a sentence; and conditions
_OF_A_FIT = ["verdict", "leading_group", "noise", "fit_gap"]  # absent if nothing was fitted
_DOUBTFUL = (Outcome.MISFIT, Outcome.NOT_CONVERGED)


def conditions(run: Run, folder: str, blend: Sequence[str] | None) -> Account:
    each, contrasts, slopes, norms = (
        run.table(f"{folder}/{name}") for name in ("conditions", "contrasts", "slopes", "norms")
    )
    each = each.reindex(columns=each.columns.union(_OF_A_FIT, sort=False))
    account = Account()
    if blend and each["weight"].notna().all():
        (first, second), everyone = map(words, blend), each.iloc[0]
        account.results.append(
            f"In a blend with {second}, {first} has a mean weight of {everyone['weight']:.2f} "
            f"(95% interval {everyone['weight_low']:.2f} to {everyone['weight_high']:.2f})."
        )
        account.methods.append(
            f"Each person's weight w was estimated in a softmax of w times {first} plus 1 - w "
            f"times {second}, on a grid, with priors flat in w and in the log temperature. "
            "With few trials, that keeps weights near 0.5."
        )
    if len(contrasts):
        verdicts = _verdicts(each[1:], norms)
        clearest, differences = _differences(each[1:], contrasts)
        account.finding += [*verdicts, clearest]
        account.results += [*verdicts, differences]
        account.methods.append(
            "Each condition was analysed by itself. A difference in shares has an interval built "
            "from those of the two shares (the MOVER method), and one in means over people has "
            "Welch's interval, or the paired one as far as the people are the same. The 95% "
            "intervals are not corrected for the number of comparisons."
        )
        pair = [Column("Of", contrasts["condition_a"]), Column("Less", contrasts["condition_b"])]
        title = "Differences between conditions, with 95% intervals"
        account.tables += [
            _condition_table(folder, each, norms),
            _estimates(folder, "contrasts", title, contrasts, pair, "difference"),
        ]
    if len(slopes):
        account.results.append(_slopes(slopes, shares_hold=_doubtful(each[:1]).empty))
        account.methods.append(
            f"Slopes on {listed(slopes['covariate'].unique())} are least squares over people, "
            "with HC3 errors (MacKinnon and White, 1985), and not corrected for their number. "
            "A share's slope is that of the line through its fits to each third of the people."
        )
        title = "Slopes for each unit of a covariate, with 95% intervals"
        covariate = [Column("Covariate", slopes["covariate"])]
        account.tables.append(_estimates(folder, "slopes", title, slopes, covariate, "slope"))
    return account


def _clear(rows: pd.DataFrame, estimate: str) -> pd.DataFrame:
    """The rows whose interval leaves out 0, from the clearest on.

    One that would not, were its interval widened for the number of rows, has words of `doubt`.
    """
    widened = ndtri(1 - 0.025 / max(len(rows), 1)) / ndtri(0.975)  # as by Bonferroni
    rows = rows[(rows["low"] > 0) | (rows["high"] < 0)]
    nearer = rows["low"].where(rows["low"] > 0, rows["high"])
    strength = (rows[estimate] / (rows[estimate] - nearer)).abs()
    doubt = np.where(strength < widened, "; among so many comparisons, this may be chance", "")
    return rows.assign(doubt=doubt).loc[strength.sort_values(ascending=False, kind="stable").index]


def _tally(clear: pd.DataFrame, sound: pd.DataFrame, estimate: str) -> str:
    return (
        f"The 95% interval leaves out 0 for {len(clear):,} of {counted(len(sound), estimate)}, "
        "where chance alone would give about one in twenty."
    )


def _measure(measure: object, norm: object) -> str:
    if measure == "share":
        return "the share who " + (
            "ask at random" if norm == "random" else f"follow {words(str(norm))}"
        )
    return (
        f"{'efficiency under' if measure == 'efficiency' else 'the weight of'} {words(str(norm))}"
    )


def _doubtful(each: pd.DataFrame) -> "pd.Series[str]":
    return each["condition"][each["verdict"].isin(_DOUBTFUL)]


def _verdicts(each: pd.DataFrame, norms: pd.DataFrame) -> list[str]:
    sentences = []
    if len(doubtful := _doubtful(each)):
        where = "every condition" if len(doubtful) == len(each) else listed(doubtful, _NAMED + 1)
        sentences.append(f"The fit fails in {where}, so shares there are left aside.")
    if len(leaders := each[each["verdict"] == Outcome.LEADER]):
        led = (
            f"{group_words(str(group), norms)} in {listed(rows['condition'], _NAMED)}"
            for group, rows in leaders.groupby("leading_group", sort=False)
        )
        sentences.append(f"By condition, the lead goes to {listed(led, _NAMED + 1)}.")
    return sentences


def _differences(each: pd.DataFrame, contrasts: pd.DataFrame) -> tuple[str, str]:
    """The clearest difference, and the clearest of each measure."""
    doubtful = _doubtful(each)
    failed = contrasts["condition_a"].isin(doubtful) | contrasts["condition_b"].isin(doubtful)
    sound = contrasts[~(failed & (contrasts["measure"] == "share"))].dropna(subset="low")
    clear = _clear(sound, "difference")
    if clear.empty:
        none = "No difference between conditions has a 95% interval that leaves out 0."
        return none, none
    said = []
    for _, row in clear.drop_duplicates("measure")[:_NAMED].iterrows():
        sign, pair = (1, "ab") if row["difference"] > 0 else (-1, "ba")
        low, high = sorted(sign * row[end] for end in ("low", "high"))
        said.append(
            f"{_measure(row['measure'], row['norm'])} is {_two(abs(row['difference']))} higher in "
            f"{row['condition_' + pair[0]]} than in {row['condition_' + pair[1]]} "
            f"(95% interval {_two(low)} to {_two(high)}{row['doubt']})"
        )
    return (
        f"In the clearest of {counted(len(sound), 'comparison')}, {said[0]}.",
        f"{_tally(clear, sound, 'difference')} Most clearly, {listed(said)}.",
    )


def _two(value: float) -> str:
    return rounded(value, 2, tiny=True)


def _slopes(slopes: pd.DataFrame, shares_hold: bool) -> str:
    sound = slopes[(slopes["measure"] != "share") | shares_hold].dropna(subset="low")
    aside = "" if shares_hold else "The fit fails, so slopes of shares are left aside. "
    clear = _clear(sound, "slope")
    if clear.empty:
        covariates = listed(slopes["covariate"].unique())
        return f"{aside}No slope on {covariates} has a 95% interval that leaves out 0."
    said = (
        f"for each unit of {row['covariate']}, {_measure(row['measure'], row['norm'])} differs by "
        f"{row['slope']:+.2g} (95% interval {row['low']:.2g} to {row['high']:.2g}{row['doubt']})"
        for _, row in clear.drop_duplicates(["measure", "covariate"])[:_NAMED].iterrows()
    )
    return f"{aside}{_tally(clear, sound, 'slope')} Most clearly, {'; '.join(said)}."


def _condition_table(folder: str, each: pd.DataFrame, norms: pd.DataFrame) -> ReportTable:
    leaders = (
        capital(group_words(group, norms)) if isinstance(group, str) and group else ""
        for group in each["leading_group"]
    )
    columns = filled(
        Column("Condition", each["condition"]),
        Column("People", each["people"], 0),
        named("Verdict", each["verdict"]),
        Column("Leader", list(leaders)),
        Column("Noise", each["noise"], 2),
        Column("Largest gap (points)", 100 * each["fit_gap"], 0),
        Column("Mean weight", each["weight"], 2),
    )
    return ReportTable("conditions", "Each condition by itself", f"{folder}/conditions", columns)


def _estimates(
    folder: str, name: str, title: str, rows: pd.DataFrame, keys: list[Column], estimate: str
) -> ReportTable:
    columns = [
        named("Measure", rows["measure"]),
        named("Norm", rows["norm"]),
        *keys,
        Column(capital(estimate), rows[estimate], 3, tiny=True),
        Column("From", rows["low"], 3, tiny=True),
        Column("To", rows["high"], 3, tiny=True),
    ]
    return ReportTable(name, title, f"{folder}/{name}", columns, folded=len(rows) > 12)
