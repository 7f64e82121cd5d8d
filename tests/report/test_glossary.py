from vuma.figures.names import words
from vuma.norms.names import CATALOGUE
from vuma.report.glossary import TERMS, Glossary
from vuma.report.references import cited


def test_every_built_in_norm_has_a_definition():
    assert set(map(words, CATALOGUE)) <= TERMS.keys()


def test_a_term_is_defined_once_unless_that_was_in_a_fold():
    glossary = Glossary()
    assert list(glossary.aside().meet("Equal priors")) == ["prior"]
    assert list(glossary.meet("Impact at equal priors, a priority")) == ["prior", "impact"]
    assert not glossary.meet("impact")


def test_only_cited_works_are_listed():
    works = cited("Nelson's (2005), Luce, and Ragni, Kola and Johnson-Laird, 2018")
    assert [work.partition(",")[0] for work in works] == ["Nelson", "Ragni"]
