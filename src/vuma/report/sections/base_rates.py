"""The report on the base rates that were fitted to selections."""

import pandas as pd

from vuma.figures.names import capital, words
from vuma.report.run import Run
from vuma.report.sections.account import Account
from vuma.report.tables import Column, ReportTable, chances, named
from vuma.report.wording import at_most, listed, stated

_REJECTED = 0.01
_ALIKE = 4  # in G², about what one more free parameter may gain by chance


def base_rates(run: Run, folder: str) -> Account:
    source = f"{folder}/parameters"
    if (fits := run.table(source)).empty:
        return Account()
    fits = fits.assign(rejected=fits["p_value"] < _REJECTED)
    norms = fits.groupby("norm", sort=False).agg(g2=("g2", "sum"), rejected=("rejected", "sum"))
    many = fits["condition"].nunique()
    columns = [
        Column("Condition", fits["condition"]),
        named("Norm", fits["norm"]),
        Column("P(A)", fits["p"], 3),
        Column("P(2)", fits["q"], 3),
        Column("G²", fits["g2"], 1),
        chances("p", fits["p_value"]),
        Column("Largest gap (points)", 100 * fits["gap"], 0),
    ]
    tables = [ReportTable("parameters", "The base rates that fit best", source, columns, many > 2)]
    if many > 1:
        columns = [
            named("Norm", norms.index),
            Column("Summed G²", norms["g2"], 1),
            Column(f"Rejected at {_REJECTED}", norms["rejected"], 0),
        ]
        tables.insert(0, ReportTable("fits", f"The fit to {many} conditions", source, columns))
    sentences = list(filter(None, _sentences(fits, norms["g2"])))
    method = (
        "For each norm and condition, the base rates were also fitted to the rates of turning "
        "the four cards, by minimising G², through the selection function of "
        "Oaksford and Chater (2003). G² takes a person's cards as independent, so its p is "
        "approximate. All else is at the model's own base rates."
    )
    return Account(sentences, sentences, [method], tables)


def _sentences(fits: pd.DataFrame, g2: "pd.Series[float]") -> tuple[str, str, str]:
    """Where all norms fail, how the closest fits, and what that takes. `g2` is each norm's sum."""
    closest = str(g2.idxmin())
    own = fits[fits["norm"] == closest]
    rejected = fits.groupby("condition", sort=False)["rejected"].all()
    worst = own[rejected[own["condition"]].to_numpy()].sort_values("gap", ascending=False)
    common = own[(own["p"] > 0.5) | (own["q"] > 0.5)]
    failure, strained, row, name = "", "", own.iloc[0], words(closest)
    if len(worst):
        gaps = (f"{x['condition']} ({100 * x['gap']:.0f} points)" for _, x in worst.iterrows())
        where = f" in {len(worst)} of {len(own)} conditions: {listed(gaps, 3)}" * (len(own) > 1)
        failure = (
            f"Even at its best base rates, every norm's predicted rates of turning the cards are "
            f"rejected at p < {_REJECTED}{where}."
        )
    if len(own) == 1:
        fit = (
            f"{capital(name)} comes closest, at P(A) = {row['p']:.2f} and P(2) = {row['q']:.2f}: "
            f"G² = {row['g2']:.1f}, {stated('p', row['p_value'])}, and each card's rate is right "
            f"to within {at_most(row['gap'])}."
        )
    else:
        fit = (
            f"With base rates fitted to each condition, {name} comes closest: summed G² = "
            f"{g2[closest]:,.1f}, and {own['rejected'].sum()} of {len(own)} conditions are "
            f"rejected at p < {_REJECTED}."
        )
    if near := listed(map(words, g2.index[g2 < g2[closest] + _ALIKE].drop([closest]))):
        fit += f" The fit is about as good for {near}."
    if len(common):
        where = f" in {listed(common['condition'], 3)}" * (len(own) > 1)
        strained = (
            f"The closest fit{where} takes A or 2 for common, though the model rests on both being "
            "rare."
        )
    return failure, fit, strained
