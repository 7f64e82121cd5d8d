"""A study's verdict in a sentence or two, with the caveats that change it."""

from collections.abc import Mapping
from typing import Any

from vuma.behaviour.groups import RANDOM
from vuma.behaviour.verdict import Outcome
from vuma.display import counted

WARNINGS = {
    Outcome.NO_PREDICTION: "No listed norm predicts anything here",
    Outcome.NOT_CONVERGED: "The fit did not converge, so its shares cannot be trusted",
    Outcome.MISFIT: "The norms do not account for these responses, so none leads",
    Outcome.NOISE_MODEL: "The lead depends on the noise model, so none is named",
}


def verdict_in_words(summary: Mapping[Any, Any]) -> str:
    """`summary` is the row of the table of that name."""
    if summary["averaged"]:
        return "These responses are averages over people, so nothing is tested or fitted."
    people = counted(summary["people"] - summary["unreported"], "person", "people")
    if summary["excluded_people"]:
        people += f"; {summary['excluded_people']:,} more excluded"
    if summary["verdict"] != Outcome.LEADER:
        return f"{WARNINGS.get(summary['verdict'], 'No norm leads decisively')} ({people})."
    if (group := summary["leading_group"]) == RANDOM:
        return f"More people respond at random than follow any listed norm ({people})."
    sentences = [f"Among the listed norms, {group} leads ({people})."]
    if not summary["winner"]:
        sentences.append("The study cannot tell which norm of this group people follow.")
    if summary["only_avoids_useless"]:
        sentences.append("Here that means only that people avoid useless questions.")
    if summary["same_as_unlisted"]:
        sentences.append(f"Norms not listed predict the same: {summary['same_as_unlisted']}.")
    return " ".join(sentences)
