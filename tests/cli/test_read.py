import pytest

from vuma.cli.main import main


@pytest.fixture
def read(tmp_path, capfd):
    (tmp_path / "m.csv").write_text("question,x,y\nhula,.1,.9\ndrink,.3,.5\ngurgle,.7,.2\n")
    (tmp_path / "Ada.csv").write_text(
        "id,phase,hula,drink,gurgle\nquill,test,1,2,3\nbo,test,1,9,3\nbo,practice,2,1,1\n"
    )

    def run(*arguments):
        files = [str(tmp_path / "Ada.csv"), "--model", str(tmp_path / "m.csv")]
        return main(["read", *files, *arguments]), " ".join("".join(capfd.readouterr()).split())

    return run


def test_read_shows_the_columns_the_counts_and_the_first_responses(read):
    assert read() == (
        0,
        "Tool a plain table Id 'id' Responses 'hula', 'drink', 'gurgle' Not used 'phase' Files 1 "
        "People 2 Trials 2 Excluded 1 1: invalid: the rank of 'drink' is out of range "
        "First responses person 1 (row 2): hula > drink > gurgle "
        "person 2 (row 3): drink = gurgle > hula",
    )


def test_read_takes_lines_of_the_config(read):
    _, text = read(
        "--response", "rating", "--set", "where: {phase: test}", "--set", "publish_ids: true"
    )
    assert text.endswith("bo: drink (9) > gurgle (3) > hula (1)")


@pytest.mark.parametrize("line", ["colums: {id: x}", "where", "scale: [", "response: vote"])
def test_a_bad_line_gets_a_message(read, line):
    code, text = read("--set", line)
    assert (code, text[:6]) == (1, "vuma: ")


def test_read_takes_the_current_folder(tmp_path, monkeypatch, capfd):
    (tmp_path / "m.csv").write_text("question,x,y\na,0.1,0.9\nb,0.4,0.6\n")
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "m.csv").write_text("id,a,b\np,2,1\n")
    monkeypatch.chdir(tmp_path / "data")
    assert main(["read", ".", "--model", "../m.csv"]) == 0
    assert "b > a" in capfd.readouterr().out
    assert main(["read", ".", "--model", "../m.csv", "--model", ".."]) == 1
    assert "Two models are called m" in capfd.readouterr().err
