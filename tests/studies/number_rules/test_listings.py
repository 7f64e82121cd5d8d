from pathlib import Path

import pytest

from vuma.errors import InputError
from vuma.files.rule_lists import read_rule_list
from vuma.studies.number_rules.listings import Listing, rule_table, summary

PAPER = Path(__file__).parents[3] / "resources" / "perfors_navarro2009" / "rules.csv"
MEANS = ["share_sparse", "mean", "count_weighted_mean", "inverse_count_weighted_mean"]


def test_the_papers_rules_have_the_printed_sparsities_and_no_counts():
    table = rule_table(read_rule_list(PAPER), 1, 1000)
    sparsity = table.set_index("rule").sparsity
    assert sparsity[["even numbers", "prime numbers"]].tolist() == [0.5, 0.168]
    assert sparsity["multiples of X"] == pytest.approx(0.2155, abs=5e-5)
    assert table.rule[~table.computable].tolist() == ["addresses", "dates", "phone numbers"]
    assert table["count"].isna().all()
    assert summary(table)[MEANS[2:]].isna().all(axis=None)


def test_the_share_and_the_three_means_cover_computable_rules():
    definitions = ["multiples of 5", "even", "idiosyncratic", "7"]
    table = rule_table(Listing(["a", "b", "c", "d"], definitions, [2, 8, 3, 1]), 1, 100)
    assert table.rule.tolist() == ["b", "c", "a", "d"]
    result = summary(table).set_index("scope")
    assert result[["rules", "computable"]].values.tolist() == [[3, 2], [4, 3]]
    assert result.loc["shared", MEANS].tolist() == pytest.approx([0.5, 0.35, 0.44, 0.26])
    assert result.loc["all", MEANS[:3]].tolist() == pytest.approx([2 / 3, 0.71 / 3, 4.41 / 11])


def test_a_class_exactly_at_the_threshold_is_sparse():
    classes = [f"multiples of 5 or multiples of X for X in {'10 ' * n}" for n in range(1, 12)]
    table = rule_table(Listing(classes, classes), 1, 1000)
    assert summary(table).share_sparse.tolist() == [1, 1]


def test_with_no_shared_rule_the_shared_means_are_missing():
    result = summary(rule_table(Listing(["a"], ["even"], [1]), 1, 10)).set_index("scope")
    assert result.loc["shared", MEANS].isna().all()
    assert result.loc["all", MEANS].tolist() == [0, 0.5, 0.5, 0.5]


def test_a_listing_whose_parts_do_not_fit_is_refused():
    with pytest.raises(InputError, match="each with a definition"):
        Listing(["a", "b"], ["even"])
