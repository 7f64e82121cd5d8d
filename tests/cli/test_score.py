import pytest

from vuma.cli.main import main
from vuma.pipeline.home import HOME

EXPERIMENT = str(HOME / "resources" / "nelson2005" / "vuma_experiment.csv")


def test_the_table_marks_each_best_question_and_the_disagreement(capsys):
    assert main(["score", EXPERIMENT, "--norm", "diagnosticity", "--norm", "impact"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "question  diagnosticity  impact",
        "Drink          451.3641  0.1500",
        "Gurgle           2.3333  0.2000",
        "Harmonica       99.0000  0.4900*",
        "Hula                inf* 0.0050",
        "",
        "* the norm's best",
        "The norms disagree on the best question:",
        "  Hula: diagnosticity",
        "  Harmonica: impact",
    ]


def test_agreement_on_the_best_question_does_not_hide_the_rest(capsys):
    main(["score", EXPERIMENT, "--norm", "information_gain", "--norm", "impact"])
    assert "(Harmonica), but disagree on the order" in capsys.readouterr().out


def test_a_tie_is_no_disagreement(tmp_path, capsys):
    file = tmp_path / "model.csv"
    file.write_text("question,a,b\nprior,0.9,0.1\nweak,0.4,0.5\nstrong,0.3,0.6\n")
    main(["score", str(file)])  # both probability gains are 0
    assert "(strong), and disagree nowhere" in capsys.readouterr().out


def test_csv_is_what_the_workflow_writes(capsys, default_run):
    main(["score", EXPERIMENT, "--csv"])
    table = default_run.path / "results" / "models" / "vuma_experiment" / "questions.csv"
    assert capsys.readouterr().out == table.read_text()


def test_a_large_model_leaves_diagnosticity_out_with_a_note(tmp_path, capsys):
    file = tmp_path / "large.csv"
    file.write_text(
        f"question,answer,{','.join(f'h{h}' for h in range(6000))}\nq,y{',.2,1' * 3000}"
    )
    assert main(["score", str(file)]) == 0
    out, err = capsys.readouterr()
    assert out.split()[:2] == ["question", "information_gain"]
    assert "Left out: diagnosticity" in err
    assert main(["score", str(file), "--norm", "diagnosticity"]) == 1


def test_names_cannot_control_the_terminal(tmp_path, capsys):
    file = tmp_path / "model.csv"
    file.write_text("question,answer,a,b\nx\x1b[2Jy,yes,0.1,0.7\n")
    main(["score", str(file)])
    assert r"x\x1b[2Jy" in capsys.readouterr().out


@pytest.mark.parametrize("arguments", [["gone.csv"], [EXPERIMENT, "--norm", "gone"]])
def test_a_mistake_is_one_line(arguments, capsys):
    assert main(["score", *arguments]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "gone" in line
