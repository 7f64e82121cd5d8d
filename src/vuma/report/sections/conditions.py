"""The report on a study's conditions, covariates and blend."""

from collections.abc import Sequence

import pandas as pd

from vuma.behaviour.verdict import Outcome
from vuma.display import counted
from vuma.figures.names import capital, words
from vuma.report.run import Run
from vuma.report.sections.account import Account
from vuma.report.sections.verdict import group_words
from vuma.report.tables import Column, ReportTable, filled, named
from vuma.report.wording import listed

_NAMED = 3  # differences in a sentence; and conditions
_DOUBTFUL = (Outcome.MISFIT, Outcome.NOT_CONVERGED)


def conditions(run: Run, folder: str, blend: Sequence[str] | None) -> Account:
    each, contrasts, slopes, norms = (
        run.table(f"{folder}/{name}") for name in ("conditions", "contrasts", "slopes", "norms")
    )
    account = Account()
    if blend and each["weight"].notna().all():
        (first, second), everyone = map(words, blend), each.iloc[0]
        account.results.append(
            f"In a blend with {second}, {first} has a mean weight of {everyone['weight']:.2f} "
            f"(95% interval {everyone['weight_low']:.2f} to {everyone['weight_high']:.2f})."
        )
        account.methods.append(
            f"Each person's weight w was estimated in a softmax of w times {first} plus 1 - w "
            f"times {second}, on a grid, with priors flat in w and in the log temperature."
        )
    if len(contrasts):
        each = each.reindex(columns=each.columns.union(["verdict"], sort=False))
        verdicts = _verdicts(each[1:], norms)
        clearest, differences = _differences(each[1:], contrasts)
        account.finding += [*verdicts, clearest]
        account.results += [*verdicts, differences]
        account.methods.append(
            "Each condition was analysed by itself. Differences in shares are differences of "
            "posteriors, and those in means over people have Welch's interval, or the paired one "
            "as far as the people are the same. The 95% intervals are not corrected for the "
            "number of comparisons."
        )
        pair = [Column("Of", contrasts["condition_a"]), Column("Less", contrasts["condition_b"])]
        title = "Differences between conditions, with 95% intervals"
        account.tables += [
            _condition_table(folder, each, norms),
            _estimates(folder, "contrasts", title, contrasts, pair, "difference"),
        ]
    if len(slopes):
        account.results.append(_slopes(slopes))
        account.methods.append(
            f"Slopes on {listed(slopes['covariate'].unique())} are least squares over people, "
            "with HC3 errors (MacKinnon and White, 1985)."
        )
        title = "Slopes for each unit of a covariate, with 95% intervals"
        covariate = [Column("Covariate", slopes["covariate"])]
        account.tables.append(_estimates(folder, "slopes", title, slopes, covariate, "slope"))
    return account


def _clear(rows: pd.DataFrame, estimate: str) -> pd.DataFrame:
    """The rows whose interval leaves out 0, from the clearest on."""
    rows = rows[(rows["low"] > 0) | (rows["high"] < 0)]
    strength = rows[estimate].abs() / (rows["high"] - rows["low"])
    return rows.loc[strength.sort_values(ascending=False, kind="stable").index]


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
            f"{_measure(row['measure'], row['norm'])} is {abs(row['difference']):.2f} higher in "
            f"{row['condition_' + pair[0]]} than in {row['condition_' + pair[1]]} "
            f"(95% interval {low:.2f} to {high:.2f})"
        )
    return (
        f"In the clearest of {counted(len(sound), 'comparison')}, {said[0]}.",
        f"Of {len(sound):,} differences between conditions, {len(clear):,} have a 95% interval "
        f"that leaves out 0, which chance alone gives one in twenty. Most clearly, {listed(said)}.",
    )


def _slopes(slopes: pd.DataFrame) -> str:
    clear = _clear(slopes[slopes["measure"] != "share"], "slope").drop_duplicates(
        ["measure", "covariate"]
    )
    if clear.empty:
        return f"Nothing clearly changes with {listed(slopes['covariate'].unique())}."
    said = (
        f"for each unit of {row['covariate']}, {_measure(row['measure'], row['norm'])} changes by "
        f"{row['slope']:+.2g} ({row['low']:.2g} to {row['high']:.2g})"
        for _, row in clear[:_NAMED].iterrows()
    )
    return capital("; ".join(said)) + "."


def _condition_table(folder: str, each: pd.DataFrame, norms: pd.DataFrame) -> ReportTable:
    each = each.reindex(
        columns=each.columns.union(["leading_group", "noise", "fit_gap"], sort=False)
    )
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
