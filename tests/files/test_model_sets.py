import pytest

from vuma.errors import InputError
from vuma.files.model_sets import read_models
from vuma.files.predictions import read_predictions

MODEL = "question,answer,a,b\nx,yes,0.1,0.9\ny,yes,0.4,0.6\n"


def test_each_table_in_a_folder_is_a_model_named_by_its_stem(tmp_path):
    files = {
        "b.CSV": MODEL,
        "a.tsv": "name\tx\ty\np\t1\t0\nq\t0\t0\n",
        "notes.txt": "",
        "~$a.xlsx": "",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    models = read_models(tmp_path)
    assert {name: model.shape.certain for name, model in models.items()} == {"a": True, "b": False}


@pytest.mark.parametrize(
    ("names", "message"), [([], "must hold 1 to"), (["a.csv", "A.tsv"], "one model")]
)
def test_an_empty_folder_and_two_files_of_one_name_are_refused(tmp_path, names, message):
    for name in names:
        (tmp_path / name).write_text(MODEL)
    with pytest.raises(InputError, match=message):
        read_models(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "model,question,mine\nm,x,0.25\nm,y,-inf\n",
        "My rule\n\n;Model;QUESTION;mine;notes\n0;m;x;0,25;\n\n1;m;y;-Inf;never\n",
    ],
)
def test_predictions_read_the_same_however_they_were_saved(tmp_path, text):
    (tmp_path / "p.csv").write_text(text)
    expected = {"model": ["m", "m"], "question": ["x", "y"], "mine": [0.25, float("-inf")]}
    assert read_predictions(tmp_path / "p.csv").to_dict("list") == expected


@pytest.mark.parametrize(
    ("cell", "message"),
    [("high", "is no number"), ('"1,250"', "in thousands"), ("1.250", "in thousands")],
)
def test_a_prediction_that_is_unclear_is_refused_with_its_row(tmp_path, cell, message):
    (tmp_path / "p.csv").write_text(f"question,mine\nx,1\ny,{cell}\n")
    with pytest.raises(InputError, match=f"row 3.*{message}"):
        read_predictions(tmp_path / "p.csv")


@pytest.mark.parametrize("cells", [("1,250", "0,5"), ("1.250", "0.500")])
def test_a_plain_decimal_shows_that_a_prediction_is_not_in_thousands(tmp_path, cells):
    (tmp_path / "p.csv").write_text("question;mine\nx;{}\ny;{}\n".format(*cells))
    assert read_predictions(tmp_path / "p.csv")["mine"].tolist() == [1.25, 0.5]
