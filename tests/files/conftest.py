import pytest

from vuma.files.responses import read_responses


@pytest.fixture
def study(tmp_path):
    """Reads the text of one response file, or of several, against a model of three questions."""

    def read(text, response="rank", questions=None, **options):
        folder = tmp_path / "responses"
        folder.mkdir(exist_ok=True)
        for number, each in enumerate([text] if isinstance(text, str) else text):
            (folder / f"r{number}.csv").write_bytes(each.encode())
        questions = questions or {"vuma": ("drink", "gurgle", "hula")}
        return read_responses(folder, questions, response, **{"publish_ids": True} | options)

    return read


@pytest.fixture
def said():
    """Lists the valid trials as (id, values), and then the excluded as (id, reason)."""

    def listed(responses):
        return [
            (responses.participants[trial.participant], offer.given[trial.given].tolist())
            for number, offer in enumerate(responses.offers)
            for trial in responses.trials.itertuples()
            if trial.offer == number
        ] + [(each.participant, each.reason) for each in responses.exclusions]

    return listed
