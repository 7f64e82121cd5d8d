import pytest

import vuma
from vuma.cli.main import main

FACES = "name,hat,hair,age\nAl,1,red,0.5\nBo,0,red,2\nCy,0,dark,3\nDi,0,fair,4\n"


@pytest.fixture
def faces(tmp_path):
    (tmp_path / "faces.csv").write_text(FACES.replace("0.5", "1"))
    return tmp_path / "faces.csv"


def test_a_space_file_is_scored_directly(faces, caplog):
    assert vuma.score(faces).information_gain.tolist() == pytest.approx([0.811278, 1.5, 2])
    assert "a space of 4 hypotheses by 3 questions" in caplog.text


def test_the_command_takes_a_space_and_columns_to_ignore(faces, capsys):
    options = ["--ignore", "hair", "--ignore", "age", "--norm", "positive_test", "--csv"]
    assert main(["score", str(faces), *options]) == 0
    assert capsys.readouterr().out.split() == ["question,positive_test", "hat,0.25"]


@pytest.mark.parametrize("text", ["feature,glom,fizo\nhula,0.1,0.9\n", "cue,a,b\nprior,1,0\n"])
def test_a_model_with_a_wrong_header_is_not_taken_for_a_space(faces, text):
    faces.write_text(text)
    with pytest.raises(vuma.InputError, match=r"no column 'question'.*--space"):
        vuma.score(faces)


def test_a_space_with_fractions_can_be_declared(faces):
    faces.write_text(FACES)
    assert [main(["score", str(faces), *flag]) for flag in ([], ["--space"])] == [1, 0]
