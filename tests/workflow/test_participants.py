def test_trials_name_their_models_and_an_unknown_one_is_excluded(study):
    (study.path / "one.csv").write_text("question,answer,a,b\nx,yes,0.1,0.9\ny,yes,0.4,0.6\n")
    (study.path / "two.csv").write_text("question,answer,a,b\nx,yes,0.4,0.6\ny,yes,0.1,0.9\n")
    rows = [f"p{n},one,1,2\np{n},two,2,1\n" for n in range(30)]
    (study.path / "data.csv").write_text("".join(["id,model,x,y\n", *rows, "p0,three,1,2\n"]))
    study.config(
        {
            "norms": ["impact"],
            "models": {"one": "one.csv", "two": "two.csv"},
            "participants": {"both": {"file": "data.csv"}},
        }
    )
    study.run("results/participants/both/norms.csv")
    norm = study.table("participants/both/norms.csv").iloc[0]
    assert (norm.exact_matches, norm.responses, norm.chance, norm.winner) == (60, 60, 0.5, True)
    excluded = study.table("participants/both/exclusions.csv")
    assert excluded[["file", "row"]].to_numpy().tolist() == [[1, 62]]
    last = study.table("participants/both/participants.csv").iloc[-1]
    assert (last.participant, last.file, last.row) == ("person 30 (row 60)", 1, 60)
