"""What the figures of means over people share: which norms they show, and their error bars."""

import pandas as pd
from scipy.special import stdtrit


def commonest(norms: pd.DataFrame, most: int) -> pd.DataFrame:
    """The first norm of each of the groups with the largest shares, in the table's order."""
    firsts = norms.drop_duplicates("group")
    return firsts.loc[firsts["share"].fillna(0).nlargest(most).index].sort_index()


def margin(error: pd.Series, people: pd.Series) -> pd.Series:
    """Half of Student's 95% interval, which for three people is twice as wide as the normal one."""
    return error.astype(float) * pd.Series(stdtrit(people.astype(float) - 1, 0.975))
