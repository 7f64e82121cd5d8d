"""The report on belief models."""

import numpy as np

from vuma.beliefs import BeliefModel
from vuma.figures.names import capital, words
from vuma.report.run import Run
from vuma.report.sections.section import Picture, StageReport, StudyReport
from vuma.report.tables import Column, ReportTable, filled
from vuma.report.wording import listed
from vuma.ties import best

_MOST_HYPOTHESES = 8  # a column each
_SMALL_FILE = 100_000  # bytes. A larger model is not read again only to find it too wide
_LARGE_RESULT = 5_000_000  # bytes, and far more answers than anyone would read


def section(run: Run) -> StageReport:
    names = run.config["models"]
    studies = [_study(run, name) for name in names]
    disputed = [s.label for s in studies if not _agreed(_best_questions(run, s.label.name))]
    overview = f"The norms agree on the most useful question in all {len(names)} belief models."
    if disputed:
        overview = (
            f"The norms disagree on the most useful question in {len(disputed)} of {len(names)} "
            f"belief models: {listed(f'“{label}”' for label in disputed)}."
        )
    shows = "Heat maps of the rank that each norm gives each question, one for each belief model"
    return StageReport(
        "models",
        "Belief models",
        "Which question does each norm find most useful?",
        "Bayes' rule turns a belief model's prior into beliefs after each answer. Each norm scores "
        "the change. Information is in bits, and log diagnosticity is in base 10. Beyond two "
        "hypotheses, the diagnosticities are means over pairs of them. A norm that cannot score a "
        "model is left out.",
        studies,
        overview if len(names) > 1 else "",
        [Picture("models", shows, [f"models/{name}/questions" for name in names])],
    )


def model_table(run: Run, name: str, source: str, folded: bool) -> list[ReportTable]:
    """The model's probabilities and payoffs, if a table can show them."""
    if run.models[name].stat().st_size > _SMALL_FILE:
        return []
    return probability_table(run.model(name), source, folded)


def probability_table(model: BeliefModel, source: str, folded: bool) -> list[ReportTable]:
    if len(model.hypotheses) > _MOST_HYPOTHESES:
        return []
    cells = [(q, a) for q, answers in enumerate(model.answers) for a in range(len(answers))]
    values = np.vstack([model.prior, *(model.likelihood[q, :, a] for q, a in cells)])
    decimals = next((d for d in (2, 3) if np.allclose(values, values.round(d), 0, 1e-9)), 4)
    columns = [
        Column("Question", ["Prior", *(model.questions[q] for q, _ in cells)]),
        Column("Answer", ["", *(model.answers[q][a] for q, a in cells)]),
        *(
            Column(h, column, decimals, tiny=True)
            for h, column in zip(model.hypotheses, values.T, strict=True)
        ),
    ]
    title = "The prior, and each answer's probability under each hypothesis"
    tables = [ReportTable("model", title, source, columns, folded)]
    if paid := model.payoffs:
        decimals = next((d for d in range(4) if (paid.values == paid.values.round(d)).all()), 4)
        by_hypothesis = zip(model.hypotheses, paid.values.T, strict=True)
        columns = [
            Column("Decision", list(paid.decisions)),
            *(Column(h, column, decimals, tiny=True) for h, column in by_hypothesis),
        ]
        title = "What each decision pays under each hypothesis"
        tables.append(ReportTable("payoffs", title, source, columns, folded))
    return tables


def _study(run: Run, name: str) -> StudyReport:
    source = f"models/{name}/questions"
    questions, chosen = run.table(source), _best_questions(run, name)
    columns = [
        Column(capital(words(norm)), questions[norm], 3, chosen.get(norm, ()), tiny=True)
        for norm in questions.columns[1:]
    ]
    title = "Each question's usefulness, with each norm's best in bold"
    tables = [
        ReportTable(
            "questions", title, source, [Column("Question", questions["question"]), *columns]
        ),
        *_answer_table(run, f"models/{name}/answers"),
        *model_table(run, name, "", folded=True),
    ]
    finding = _finding(questions["question"].tolist(), chosen)
    if chosen and (silent := [words(norm) for norm in questions.columns[1:] if norm not in chosen]):
        finding += f" That leaves aside {listed(silent)}, for which all questions are equal."
    return StudyReport(run.label("models", name), finding, tables)


def _answer_table(run: Run, source: str) -> list[ReportTable]:
    if run.results[f"{source}.csv"].stat().st_size > _LARGE_RESULT:
        return []
    answers = run.table(source)
    names = [Column(column.capitalize(), answers[column]) for column in answers.columns[:2]]
    values = (Column(capital(words(n)), answers[n], 3, tiny=True) for n in answers.columns[2:])
    return [
        ReportTable("answers", "Each answer's usefulness", source, names + filled(*values), True)
    ]


def _best_questions(run: Run, name: str) -> dict[str, frozenset[int]]:
    """The rows of each norm's best questions. A norm that ties them all has no say."""
    table = run.table(f"models/{name}/questions")
    masks = {norm: best(table[norm].to_numpy(float)) for norm in table.columns[1:]}
    return {n: frozenset(m.nonzero()[0].tolist()) for n, m in masks.items() if not m.all()}


def _agreed(chosen: dict[str, frozenset[int]]) -> bool:
    return not chosen or bool(frozenset.intersection(*chosen.values()))


def _finding(questions: list[str], chosen: dict[str, frozenset[int]]) -> str:
    def names(rows: frozenset[int]) -> str:
        return listed((f"“{questions[row]}”" for row in sorted(rows)), 3)

    if not chosen:
        only = len(questions) == 1
        return (
            "The model has one question."
            if only
            else "No norm's values differ between the questions."
        )
    if _agreed(chosen):
        others = ", though some rate other questions as high" * (len(set(chosen.values())) > 1)
        shared = frozenset.intersection(*chosen.values())
        return f"The norms agree in rating {names(shared)} highest{others}."
    norms: dict[frozenset[int], list[str]] = {}
    for norm, rows in chosen.items():
        norms.setdefault(rows, []).append(words(norm))
    views = (f"{names(rows)} by {listed(group, 6)}" for rows, group in norms.items())
    return f"The norms disagree on what is most useful: {'; '.join(views)}."
