from pathlib import Path

from vuma.report.provenance import shareable


def test_the_shown_config_has_no_outside_folder_and_no_name_of_a_response_file():
    config = {
        "norms": ["impact", "/home/ann/norms.py:surprise"],
        "models": {"a": {"file": Path("/home/ann/a.csv")}, "b": {"file": Path("../ann/b.csv")}},
        "participants": {
            "mine": {"file": [Path("data/Ann Lee.csv")], "key": Path("data/key.csv")},
            "shipped": {"file": [Path("resources/rankings.csv")], "where": {"rater": "Ann Lee"}},
        },
    }
    assert shareable(config) == {
        "norms": ["impact", ".../norms.py:surprise"],
        "models": {"a": {"file": ".../a.csv"}, "b": {"file": ".../b.csv"}},
        "participants": {
            "mine": {"file": "(not shown)", "key": "data/key.csv"},
            "shipped": {"file": "(not shown)", "where": {"rater": "(not shown)"}},
        },
    }
