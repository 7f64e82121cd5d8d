from vuma.figures.number_rules import MAX_RULES, draw_rules
from vuma.studies.number_rules.listings import Listing, rule_table


def draw(*listing):
    return draw_rules(rule_table(Listing(*listing), 1, 10), 1, 10, 0.2)


def test_shared_rules_are_drawn_with_their_counts_and_sparsity():
    figure = draw(["a", "b", "c"], ["even", "idiosyncratic", "odd"], [2, 5, 1])
    counts, sparsity = figure.axes
    assert [bar.get_width() for bar in counts.patches] == [5, 2]
    assert [text.get_text() for text in sparsity.texts] == ["not computable", "0.5"]


def test_unknown_counts_get_no_panel_and_a_long_list_says_that_it_is_cut():
    figure = draw([f"rule {n}" for n in range(50)], ["even"] * 50)
    assert [len(axes.patches) for axes in figure.axes] == [MAX_RULES]
    assert figure.get_suptitle() == "The first 40 of 50 rules"
