import pytest
import yaml

from vuma.errors import InputError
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


@pytest.fixture
def options(study, said):
    """What a refused file gives under each set of config lines that its message offers."""

    def tried(text, response="rank", questions=None, **given):
        with pytest.raises(InputError) as error:
            study(text, response, questions, **given)
        results = []
        for option in str(error.value).split("\n  # ")[1:]:
            keys = {"response": response} | given | yaml.safe_load(option.partition("\n")[2])
            results.append(said(study(text, questions=questions, **keys)))
        return results

    return tried
