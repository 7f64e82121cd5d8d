"""Scripted participants who know only what the screen shows, and a stand-in for JATOS."""

import json
import re
import zipfile
from collections import Counter
from urllib.parse import urlencode

import numpy as np

from vuma.beliefs import BeliefModel, Payoffs
from vuma.scoring import usefulness_in

# Each of the elements as rows of texts: a table's cells, or the counts of each icon array's shapes.
_READ = """elements => elements.map(element => {
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const look = path => path.getAttribute("class") + path.getAttribute("d").split("m")[1];
  const arrays = all(element, "figure").map(figure => all(figure, "small path").map(key =>
    String(all(figure, "[role=img] path").filter(path => look(path) === look(key)).length)));
  return arrays.length ? arrays : all(element, "tbody").flatMap(piece => {
    const rows = all(piece, "tr").map(row => all(row, "td").map(cell => cell.innerText));
    return rows[0].map((_, column) => rows.map(row => row[column]));
  });
})"""


def columns(page, selector):
    return page.locator(selector).evaluate_all(_READ)


def numbers(texts):
    plain = np.vectorize(lambda text: re.sub("[%,]", "", text).replace("\N{MINUS SIGN}", "-"))
    return plain(texts).astype(float)


def shares(counts):
    return counts / counts.sum(axis=-1, keepdims=True)


def press(page, text):
    page.get_by_role("button", name=text).click()


def answer_check(page, rightly=True):
    wanted = ["Just one" if rightly else "Two", "To work out", "To earn", "The most useful"]
    if page.locator("form .feature").count():
        # The item asks about the first kind and the first result on show.
        wanted.append(re.escape(columns(page, "form .feature")[0][0][0]) + "$")
    for label in page.locator("label", has_text=re.compile(f"^({'|'.join(wanted)})")).all():
        label.click()
    press(page, "Continue")


def begin(page):
    press(page, "I agree")
    press(page, "Continue")


def study_creatures(page, guess):
    """Sort creatures by keyboard until that ends. Returns how often each (kind, results) came."""
    seen = Counter()
    while not page.locator("form").count():
        if not page.locator(".creature").count():
            press(page, "Continue")
            continue
        kinds = [text[1:] for text in page.locator(".guesses button").all_text_contents()]
        results = tuple(columns(page, ".creature")[0][0])
        page.keyboard.press(str(1 + guess(seen, results)))
        told = page.get_by_role("status").text_content()
        seen[kinds.index(told.split()[-1].rstrip(".")), results] += 1
        page.keyboard.press("Enter")
    return seen


def respond(page, norm, seen=None):
    """Rank or choose as `norm` does, by the numbers on the screen or by the creatures `seen`."""
    if seen:
        answers = sorted({answer for _, results in seen for answer in results})
        counts = np.zeros((len(next(iter(seen))[1]), len({kind for kind, _ in seen}), len(answers)))
        for (kind, results), times in seen.items():
            counts[range(len(results)), kind, list(map(answers.index, results))] += times
        prior = counts[0].sum(axis=1)
    else:
        prior, counts = numbers(columns(page, ".prior")).ravel(), numbers(columns(page, ".feature"))
    questions, kinds, answers = (tuple(map(str, range(size))) for size in counts.shape)
    points = [numbers(table).T for table in columns(page, ".payoffs")]
    payoffs = Payoffs(tuple(map(str, range(len(points[0])))), points[0]) if points else None
    shown = kinds, questions, (answers,) * len(questions), shares(prior), shares(counts), payoffs
    model = BeliefModel(*shown)
    value = usefulness_in(model, [norm], model.prior[None]).ravel().round(9)
    features = page.locator(".feature")
    if page.locator("label").count() == len(value):
        features.nth(int(value.argmax())).locator("label").click()
    else:
        for q, own in enumerate(value):
            features.nth(q).locator("label").nth(int((value > own).sum())).click()
    press(page, "Continue")


def take_part(page, norm, parts=1):
    begin(page)
    answer_check(page)
    for _ in range(parts):
        respond(page, norm)


class Jatos:
    """Serves a study archive, with the calls of jatos.js that the page uses, as documented.

    Like the real ones, they work only after `onLoad`, and give thenables rather than promises.
    """

    SCRIPT = """
    const call = (name, body) => {
      const sent = fetch(name, { method: "POST", body }).then(r => { if (!r.ok) throw r.status; });
      return { then: (done, failed) => void sent.then(done, failed) };
    };
    window.jatos = {
      onLoad: start => setTimeout(() => {
        Object.assign(jatos, VARIABLES, {
          submitResultData: data => call("data", data),
          endStudyWithoutRedirect: successful => call("end", successful),
          abortStudyWithoutRedirect: message => call("abort", message),
        });
        start();
      }),
    };"""

    def __init__(self, page, archive):
        with zipfile.ZipFile(archive) as files:
            (properties,) = (name for name in files.namelist() if name.endswith(".jas"))
            study = json.loads(files.read(properties))["data"]
            self.html = files.read(
                f"{study['dirName']}/{study['componentList'][0]['htmlFilePath']}"
            )
        self.page, self.runs, self.refuses = page, [], set()
        page.route("http://localhost/publix/**", self._serve)

    def start(self, **query):
        """Open a study link. As in JATOS, its query does not reach the page's own address."""
        self.runs.append({"query": query, "data": ""})
        self.page.goto(f"http://localhost/publix/{len(self.runs)}/component/start")

    def _serve(self, route):
        *_, number, _, name = route.request.url.split("/")
        run = self.runs[int(number) - 1]
        if name in self.refuses:
            route.fulfill(status=500)
        elif name == "start":
            route.fulfill(body=self.html, content_type="text/html")
        elif name == "jatos.js":
            known = json.dumps({"studyResultId": number, "urlQueryParameters": run["query"]})
            script = "{" + self.SCRIPT.replace("VARIABLES", known) + "}"
            route.fulfill(body=script, content_type="text/javascript")
        else:
            run[name] = route.request.post_data
            route.fulfill()

    def export(self, path):
        """The results as plain text, one after another."""
        path.write_text("".join(run["data"] + "\n" for run in self.runs), encoding="utf-8")
        return path


def open_file(page, path, **query):
    page.goto(f"{path.as_uri()}?{urlencode(query)}")
