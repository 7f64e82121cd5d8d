import re

MODEL = "question,answer,a,b\nBase rates,,0.7,0.3\nq,yes,0.1,0.9\nr,yes,0.3,0.5\ns,yes,0.5,0.55\n"


def test_a_study_prints_a_line_a_job_its_warning_and_the_report_last(study):
    (study.path / "m.csv").write_text(MODEL)
    (study.path / "r.csv").write_text("participant,q,r,s\na,1,2,3\nb,1,3,2\nc,2,1,3\n")
    people = {"model": "m", "file": "r.csv"}
    study.config({"models": {"m": "m.csv"}, "participants": {"p": people}, "figures": {"dpi": 50}})
    printed = study.run()
    assert len(printed) < 2500
    counts = re.findall(r"^\[(\d+)/(\d+)\] ", printed, re.M)
    assert counts == [(str(n + 1), str(len(counts))) for n in range(len(counts))] != []
    assert printed.count("'Base rates' is read as the prior") == 1  # though two jobs read it
    report = f"The report is {study.path.resolve() / 'results/report.html'}\n"
    assert printed.endswith(f"Done. {report}")
    assert study.run().endswith(f"Nothing to be done. {report}")

    planned = study.run("--dry-run", "--config", "seed=3")
    assert "\nanalyse_participants p: its settings, its code or one of your files" in planned
    assert "\ndraw_participants: it follows from a job that would run\n" in planned
    assert planned.endswith("jobs would run.\n") and "results/" not in planned
