"""Pictures of plans: trees that read from left to right."""

import textwrap
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from vuma.display import percent
from vuma.figures.names import heading
from vuma.figures.plans import GOALS, measures, planner_colours, planner_label, settings_text
from vuma.figures.style import PaperFigure

MAX_BRANCHES = 32  # in one tree
MAX_ROWS = 160  # in one picture
MAX_TREES = 8  # the same
MAX_NAMES = 12  # of the planners that share a tree

# In inches at a font size of 9. A level is a question's box and then the line of an answer.
_BOX, _ANSWER, _END, _LINE, _CHARACTER = 1.0, 0.7, 2.0, 0.125, 0.066
_LEVEL = _BOX + _ANSWER
_FACTS: dict[str, Callable[[float], str]] = {
    "expected_cost": "expected cost {:.4g}".format,
    "expected_questions": "{:.4g} questions expected".format,
    "worst_case_questions": "{} at worst".format,
    "accuracy": lambda share: f"{percent(share, 1)} right guesses",
    "information": "{:.3f} bits".format,
    "payoff": "payoff {:.4g}".format,
}


def draw_trees(
    summary: pd.DataFrame, trees: pd.DataFrame, title: str, levels: int = 3
) -> Iterator[Figure]:
    """A picture per budget and confidence, with the top `levels` questions of each plan."""
    if "budget" not in summary:
        yield _draw_goal(summary, trees, title, levels)
        return
    by_goal = (table.groupby(list(GOALS), sort=False, dropna=False) for table in (summary, trees))
    for (_, plans), (_, nodes) in zip(*by_goal, strict=True):
        yield _draw_goal(plans, nodes, heading(title, settings_text(plans.iloc[0], GOALS)), levels)


def _draw_goal(summary: pd.DataFrame, trees: pd.DataFrame, title: str, levels: int) -> Figure:
    alike: dict[str, list[pd.Series]] = {}  # planners with one tree share a panel
    for _, plan in summary.iterrows():
        questions = trees.loc[trees["planner"] == plan["planner"], "question"]
        alike.setdefault(repr(questions.tolist()), []).append(plan)
    if len(alike) > MAX_TREES:
        title += f" (the first {MAX_TREES} of {len(alike):,} trees; trees.csv has them all)"
        alike = dict(list(alike.items())[:MAX_TREES])
    branches = max(2, min(MAX_BRANCHES, MAX_ROWS // len(alike)))
    width = _END + _LEVEL * max(2, min(levels, trees["depth"].max()))
    colour = planner_colours(list(summary["planner"]))

    figure = PaperFigure()
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    y = _heading(axes, title, 0.1, width, size="medium") + 0.05
    for plans in alike.values():
        first = plans[0]
        tree = trees[trees["planner"] == first["planner"]]
        top = _top(tree, levels, branches)
        facts = [_FACTS[measure](first[measure]) for measure in measures(summary)]
        if len(top) < len(tree):
            facts.append(f"the first {len(top):,} of {len(tree):,} nodes")
        names = "; ".join(map(planner_label, plans[:MAX_NAMES]))
        if len(plans) > MAX_NAMES:
            names += f"; and {len(plans) - MAX_NAMES:,} more"
        y = _heading(axes, names, y + 0.1, width, weight="bold")
        y = _heading(axes, ", ".join(facts), y, width, color="#555555")
        y = _draw_tree(axes, top, y + 0.05, colour[first["planner"]], "budget" in summary)
    scale = mpl.rcParams["font.size"] / 9
    axes.set(xlim=(-0.1, width), ylim=(y + 0.1, 0))
    figure.set_size_inches(scale * (width + 0.1), scale * (y + 0.1))
    return figure


def _top(tree: pd.DataFrame, levels: int, branches: int) -> pd.DataFrame:
    """As many whole levels as fit; of a first question with too many answers, the first few."""
    for depth in range(levels, 0, -1):
        top = tree[tree["depth"] <= depth]
        if len(top) - top["parent"].nunique() <= branches:
            return top
    return tree.head(1 + branches)


def _heading(axes: Axes, text: str, y: float, width: float, **style: Any) -> float:
    """Write a heading at `y`, and return where it ends."""
    text = _fitted(text, width * 0.85, lines=8)
    axes.text(0, y, text, va="top", **{"size": "small", **style})
    return y + 0.03 + _LINE * (text.count("\n") + 1)


def _draw_tree(axes: Axes, top: pd.DataFrame, y: float, colour: str, noisy: bool) -> float:
    """Draw the nodes from `y` down, and return where they end."""
    nodes = top.to_dict("records")
    children: list[list[int]] = [[] for _ in nodes]
    for number, node in enumerate(nodes[1:], 1):
        children[int(node["parent"])].append(number)
    texts = [
        _node_text(node, bool(below), colour, noisy)
        for node, below in zip(nodes, children, strict=True)
    ]
    # A question has two rows or more beside it, which together must be as tall as its box.
    least = max(text.count("\n") + 1 for text, _ in texts) / 2
    lines = []

    def place(number: int) -> float:
        nonlocal y
        node, below = nodes[number], children[number]
        x = node["depth"] * _LEVEL
        text, style = texts[number]
        answer = _fitted(node["answer"], _ANSWER - 0.1) if number else ""
        if below:
            ends = [place(child) for child in below]
            middle, fork = (ends[0] + ends[-1]) / 2, x + _BOX
            lines.append([(x, middle), (fork, middle)])
            lines.extend([(fork, middle), (fork, end), (x + _LEVEL, end)] for end in ends)
        else:
            height = 0.085 + _LINE * max(least, 1 + text.count("\n"), 1 + 2 * answer.count("\n"))
            middle, y = y + height / 2, y + height
        axes.text(x, middle, text, va="center", size="small", bbox=style)
        axes.text(x - _ANSWER + 0.04, middle - 0.005, answer, va="bottom", size="x-small")
        return middle

    place(0)
    axes.add_collection(LineCollection(lines, colors=colour, linewidths=0.7, zorder=1))
    return y


def _node_text(
    node: dict[Any, Any], followed: bool, colour: str, noisy: bool
) -> tuple[str, dict[str, Any]]:
    """A question in a box, dashed where the tree goes on unseen, or else the conclusion."""
    box = {"boxstyle": "round,pad=0.22", "fc": "white", "ec": colour, "lw": 0.8}
    if pd.isna(node["question"]):
        note = f" ({percent(node['accuracy'], 1)} sure)" if noisy else ""
        if "decision" in node:
            note = f" (pays {node['payoff']:.4g})"
        elif not noisy and node["remaining"] > 1:
            note = f" ({node['remaining']:,} alike)"
        return _fitted(node.get("decision", node["guess"]), _END - 0.1, note), {
            **box,
            "fc": "#EEEEEE",
            "ec": "none",
        }
    if followed:
        return _fitted(node["question"], _BOX - 0.05, lines=4), box
    note = "" if noisy else f" ({node['remaining']:,} left)"
    return _fitted(node["question"], _END - 0.1, f"{note} \u2192"), {**box, "ls": "--"}


def _fitted(text: str, inches: float, note: str = "", lines: int = 2) -> str:
    """`text` and its note, wrapped to this width, without the text's middle if it is too long."""
    wide = any(unicodedata.east_asian_width(character) in "WF" for character in text)
    width = int(inches / _CHARACTER / (1.6 if wide or text.isupper() else 1))
    text = " ".join(text.split())
    wrapped = textwrap.wrap(text[: 2 * lines * width] + note, width)
    kept = lines * width // 2
    while len(wrapped) > lines and (kept := kept - 1):
        wrapped = textwrap.wrap(f"{text[:kept]}\u2026{text[-kept:]}{note}", width)
    return "\n".join(wrapped)
