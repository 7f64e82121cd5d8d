import numpy as np
import pytest

from vuma.beliefs import BeliefModel, yes_or_no
from vuma.errors import InputError
from vuma.files.plans import read_costs, read_joint

MODEL = BeliefModel(
    ("glom", "fizo"),
    ("hula", "spots", "horns"),
    (("worn", "not worn"), ("yes", "no"), ("long", "short")),
    [0.5, 0.5],
    yes_or_no([[0.5, 0.3], [0.4, 1], [0.2, 0.9]]),
)
JOINT = (
    "hula,spots,glom,fizo\nworn,yes,0.4,0.3\nworn,no,0.1,0\nnot worn,yes,0,0.7\nnot worn,no,0.5,0\n"
)


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return tmp_path / "table.csv"

    return save


def test_costs_are_matched_by_name_however_they_are_saved(saved):
    file = saved("\ufeffLab prices\n Cost ;QUESTION\n2,5;legs\n\n1;Hair \n9;type\n")
    assert read_costs(file, ["hair", "legs"], ignore=["Type"]) == {"hair": 1, "legs": 2.5}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("hair,1", "Add legs"),
        ("hair,1\nlegs,2\nlges,1", "row 4, column 'question': 'lges' is no question"),
        ("hair,1\nlegs,2\nHair,3", "row 4: an earlier row has the same question"),
        ("hair,1\nlegs,0", "row 3, column 'cost': a cost is a number above 0"),
        ("hair,1\nlegs,", "row 3, column 'cost'"),
        ('hair,1\nlegs,"1,500"', "thousands or a decimal"),
        ("", "Add hair, legs"),
    ],
)
def test_a_wrong_cost_is_located(saved, rows, message):
    with pytest.raises(InputError, match=message):
        read_costs(saved(f"question,cost\n{rows}\n"), ["hair", "legs"])


def test_a_joint_distribution_reads_the_same_however_it_is_saved(saved):
    clean = read_joint(saved(JOINT), MODEL)
    text = "Counts\nFizo;Hula;GLOM;spots\n30%;1;0,4;TRUE\n0;Worn;10%;0\n70%;no;0;y\n0;0;1/2;No\n"
    messy = read_joint(saved(text), MODEL)
    assert clean.questions == messy.questions == ("hula", "spots")
    assert clean.codes.tolist() == messy.codes.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert np.array_equal(clean.likelihood, messy.likelihood)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("fizo", "fizzo", "no column 'fizo'"),
        ("spots", "spost", "'spost' is no hypothesis or question"),
        ("spots", "Hula", "two columns"),
        ("spots", "horns", "row 2, column 'horns': 'yes' is no answer"),
        ("\nworn,no", "\nworn,yes", "row 3: an earlier row has the same combination"),
        ("0.5", "0.8", "column 'glom': the probabilities sum to 1.3"),
        ("glom,fizo", "fizo,glom", r"gives P\(hula = .*, but the model says"),
    ],
)
def test_a_wrong_joint_distribution_is_located(saved, old, new, message):
    with pytest.raises(InputError, match=message):
        read_joint(saved(JOINT.replace(old, new)), MODEL)
