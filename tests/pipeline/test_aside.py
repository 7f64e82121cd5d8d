from pathlib import Path

import pytest

from vuma.pipeline.aside import Aside
from vuma.pipeline.fingerprint import files_in
from vuma.pipeline.records import write_record


@pytest.fixture(autouse=True)
def in_a_study_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text="", recorded=False):
    file = Path("results", name)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    if recorded:
        write_record(file, Path(), Path("recipe.json"), {})
    return file


def test_leftovers_within_a_study_move_and_a_users_files_and_caches_stay():
    current = {write("sparse/a/curves.csv"), write("sparse/a/blocks/0-9.npy")}
    stay = [
        write("sparse/a/blocks/0-5.npy", recorded=True),
        write("sparse/a/notes.csv"),
        write("figures/mine.png"),
        write("plans/off/summary.csv"),
    ]
    left = [
        write("sparse/a/dropped.csv", recorded=True),
        write("sparse/a/shuffled/curves.csv"),
        write("sparse/old/blocks/0-9.npy"),
        write("figures/sparse_a_sweep.pdf"),
        write("limiting_cases/cases.csv"),
    ]
    aside = Aside()
    aside.move_leftovers(["sparse", "limiting_cases"], current)
    assert all(map(Path.exists, [*current, *stay])) and not any(map(Path.exists, left))
    assert files_in(aside.folder) == sorted(aside.folder.joinpath(*f.parts[1:]) for f in left)
    assert str(aside.folder / "sparse/old") in aside.close()


def test_two_runs_in_one_second_keep_both_versions():
    for text in ("first", "second"):
        aside, file = Aside(), write("models/m/questions.csv", text)
        aside.keep_users_files([file])
        file.unlink()
        aside.close()
    assert [file.read_text() for file in files_in(Path("set_aside"))] == ["first", "second"]


def test_many_figures_do_not_bury_a_users_table_in_the_message():
    files = [write(f"figures/{number}.png") for number in range(20)] + [write("tables/mine.tex")]
    aside = Aside()
    aside.keep_users_files(files)
    for file in files:
        file.unlink()
    message = aside.close()
    assert "16 more" in message and str(aside.folder / "tables/mine.tex") in message


def test_what_vuma_wrote_is_replaced_without_a_trace():
    aside, file = Aside(), write("models/m/questions.csv", "old", recorded=True)
    aside.keep_users_files([file])
    file.write_text("new")
    assert aside.close() == "" and not Path("set_aside").exists()
