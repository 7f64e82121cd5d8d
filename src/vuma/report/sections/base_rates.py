"""The report on the base rates that were fitted to selections."""

import pandas as pd

from vuma.display import counted
from vuma.figures.names import capital, words
from vuma.report.run import Run
from vuma.report.sections.account import Account
from vuma.report.tables import Column, ReportTable, chances, named
from vuma.report.wording import listed, stated

_REJECTED = 0.01


def base_rates(run: Run, folder: str) -> Account:
    source = f"{folder}/parameters"
    if (fits := run.table(source)).empty:
        return Account()
    fits = fits.assign(rejected=fits["p_value"] < _REJECTED)
    norms = fits.groupby("norm", sort=False).agg(g2=("g2", "sum"), rejected=("rejected", "sum"))
    closest = norms.index[norms["g2"] < norms["g2"].min() + 0.05]
    own = fits[fits["norm"] == closest[0]]
    columns = [
        Column("Condition", fits["condition"]),
        named("Norm", fits["norm"]),
        Column("P(A)", fits["p"], 3),
        Column("P(2)", fits["q"], 3),
        Column("G\N{SUPERSCRIPT TWO}", fits["g2"], 1),
        chances("p", fits["p_value"]),
        Column("Largest gap (points)", 100 * fits["gap"], 0),
    ]
    tables = [
        ReportTable("parameters", "The base rates that fit best", source, columns, len(own) > 2)
    ]
    if len(own) > 1:
        columns = [
            named("Norm", norms.index),
            Column("Summed G\N{SUPERSCRIPT TWO}", norms["g2"], 1),
            Column(f"Rejected at {_REJECTED}", norms["rejected"], 0),
        ]
        tables.insert(0, ReportTable("fits", f"The fit to {len(own)} conditions", source, columns))
    names = listed(map(words, closest))
    failure, fit, strained = _sentences(fits, own, names)
    short = f"With base rates fitted, {names} only comes closest." if failure else fit
    method = (
        "For each norm and condition, the base rates were also fitted to the rates of turning "
        "the four cards, by minimising G\N{SUPERSCRIPT TWO}, through the selection function of "
        "Oaksford and Chater (2003). All else is at the model's own base rates."
    )
    finding, results = (list(filter(None, (failure, said, strained))) for said in (short, fit))
    return Account(finding, results, [method], tables)


def _sentences(fits: pd.DataFrame, own: pd.DataFrame, closest: str) -> tuple[str, str, str]:
    """Where all norms fail, how the `closest` fits, and what that takes. `own` are its rows."""
    rejected = fits.groupby("condition", sort=False)["rejected"].all()
    worst = own[rejected[own["condition"]].to_numpy()].sort_values("gap", ascending=False)
    common = own[(own["p"] > 0.5) | (own["q"] > 0.5)]
    failure, strained, row, g2 = "", "", own.iloc[0], "G\N{SUPERSCRIPT TWO}"
    if len(worst):
        gaps = (f"{x['condition']} ({100 * x['gap']:.0f} points)" for _, x in worst.iterrows())
        where = f" in {len(worst)} of {len(own)} conditions: {listed(gaps, 3)}" * (len(own) > 1)
        failure = f"At no base rates does any norm give the cards that were turned{where}."
    if len(own) == 1:
        fit = (
            f"{capital(closest)} comes closest, at P(A) = {row['p']:.2f} and P(2) = "
            f"{row['q']:.2f}: {g2} = {row['g2']:.1f}, {stated('p', row['p_value'])}, and no card "
            f"is off by more than {counted(round(100 * row['gap']), 'percentage point')}."
        )
    else:
        fit = (
            f"With base rates fitted to each condition, {closest} comes closest: summed {g2} = "
            f"{own['g2'].sum():,.1f}, and {own['rejected'].sum()} of {len(own)} are rejected at "
            f"{_REJECTED}."
        )
    if len(common):
        where = f" in {listed(common['condition'], 3)}" * (len(own) > 1)
        strained = (
            f"To fit the cards{where}, it must take A or 2 for common, though the model rests on "
            "both being rare."
        )
    return failure, fit, strained
