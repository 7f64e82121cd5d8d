"""The online experiment: one web page, and the same page as a study that JATOS imports."""

import json
import uuid
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2

from vuma.beliefs import BeliefModel
from vuma.norms.catalogue import Norms
from vuma.studies.design.learning import round_length
from vuma.studies.design.online import environments
from vuma.studies.design.wording import wording

JSPSYCH = "jspsych@8.3.0"
JSPSYCH_FILE = "dist/index.browser.min.js"
JSPSYCH_URL = f"https://cdn.jsdelivr.net/npm/{JSPSYCH}/{JSPSYCH_FILE}"
JSPSYCH_HASH = "sha384-PPMNzYQfqrWFhrOxhpwxXmKK+LDH//fBCLsvA/JIRHOfiuOcZ2j8wJhqo87V4R4B"

_WORKERS = ("Jatos", "PersonalSingle", "PersonalMultiple", "GeneralSingle", "GeneralMultiple")


def write_page(
    name: str,
    models: Mapping[str, BeliefModel],
    path: Path,
    seed: int,
    norms: Norms = (),
    **settings: Any,
) -> None:
    """Write the page of the design `name`.

    `settings` are its `story`, its `response` and the keys of its `online` section. They reach the
    page as JSON, and its scripts show every text as text. Learning by experience must be long
    enough for its `norms`.
    """
    if settings["format"] == "experience":
        learning = settings["learning"]
        trials = round_length(models.values(), norms, learning["trials"], learning["rounds"], seed)
        settings["learning"] = learning | {"trials": trials}
    experiment = settings | {
        "name": name,
        "wording": wording(settings["wording"]),
        "environments": environments(models, settings["format"], settings["learning"], seed),
    }
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("vuma.files.online"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    template = environment.get_template("index.html")
    page = template.render(experiment=experiment, jspsych=JSPSYCH_URL, integrity=JSPSYCH_HASH)
    path.write_bytes(page.encode())


def write_jatos_study(title: str, page: Path, path: Path) -> None:
    """Write a JATOS study archive with `page` as its one component.

    Its ids follow from the page, so importing a changed page never replaces a running study.
    """
    study = uuid.uuid5(uuid.NAMESPACE_URL, page.read_text("utf-8"))
    folder = f"vuma_{study.hex[:12]}"
    component = {"title": "Experiment", "htmlFilePath": page.name, "reloadable": True}
    batch = {"title": "Default", "allowedWorkerTypes": _WORKERS}
    properties = {"uuid": str(study), "title": title, "dirName": folder} | {
        key: [{"uuid": str(uuid.uuid5(study, key)), "active": True, **entry}]
        for key, entry in (("componentList", component), ("batchList", batch))
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (
            (f"{folder}.jas", json.dumps({"version": "3", "data": properties}, indent=2).encode()),
            (f"{folder}/{page.name}", page.read_bytes()),
        ):
            # A bare ZipInfo has a fixed date, so the bytes are the same every time.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
