"""The report on the base rates that were fitted to selections."""

import pandas as pd

from vuma.figures.names import capital, words
from vuma.report.run import Run
from vuma.report.tables import Column, Table, named
from vuma.report.wording import counted, listed

_REJECTED = 0.01


def base_rates(run: Run, folder: str) -> tuple[list[str], list[Table]]:
    """The sentences and tables for the study whose results are in `folder`."""
    source = f"{folder}/parameters"
    if (fits := run.table(source)).empty:
        return [], []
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
        Column("p", fits["p_value"], 3, tiny=True),
        Column("Largest gap (points)", 100 * fits["gap"], 0),
    ]
    tables = [Table("parameters", "The base rates that fit best", source, columns, len(own) > 2)]
    if len(own) > 1:
        columns = [
            named("Norm", norms.index),
            Column("Summed G\N{SUPERSCRIPT TWO}", norms["g2"], 1),
            Column(f"Rejected at {_REJECTED}", norms["rejected"], 0),
        ]
        tables.insert(0, Table("fits", f"The fit to {len(own)} conditions", source, columns))
    return _sentences(fits, own, listed(map(words, closest))), tables


def _sentences(fits: pd.DataFrame, own: pd.DataFrame, closest: str) -> list[str]:
    """`own` are the rows of the `closest` norm."""
    rejected = fits.groupby("condition", sort=False)["rejected"].all()
    worst = own[rejected[own["condition"]].to_numpy()].sort_values("gap", ascending=False)
    common = own[(own["p"] > 0.5) & (own["q"] > 0.5)]
    sentences, row, g2 = [], own.iloc[0], "G\N{SUPERSCRIPT TWO}"
    if len(worst):
        gaps = (f"{x['condition']} ({100 * x['gap']:.0f} points)" for _, x in worst.iterrows())
        where = f" in {len(worst)} of {len(own)} conditions: {listed(gaps, 6)}" * (len(own) > 1)
        sentences.append(f"At no base rates does any norm give the cards that were turned{where}.")
    if len(own) == 1:
        sentences.append(
            f"{capital(closest)} comes closest, at P(A) = {row['p']:.2f} and P(2) = "
            f"{row['q']:.2f}: {g2} = {row['g2']:.1f}, p = {row['p_value']:.2g}, and no card is off "
            f"by more than {counted(round(100 * row['gap']), 'point')}."
        )
    else:
        sentences.append(
            f"With base rates fitted to each condition, {closest} comes closest: summed {g2} = "
            f"{own['g2'].sum():,.1f}, and {own['rejected'].sum()} of {len(own)} are rejected at "
            f"{_REJECTED}."
        )
    if len(common):
        where = f" in {listed(common['condition'])}" * (len(own) > 1)
        sentences.append(
            f"To account for the 3 card{where}, it must take A and 2 for common, though the model "
            "rests on their being rare."
        )
    return sentences
