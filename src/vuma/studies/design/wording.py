"""All that the online experiment says. Nothing here imports NumPy: the config checks use it."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from vuma.errors import InputError

_FIELD = re.compile(r"\{(\w+)\}")
_EVERYWHERE = ("place", "creatures", "contact")

WORDING = {
    "title": "Which question would you ask?",
    "next": "Continue",
    "unanswered": "Please answer every part before you continue.",
    "not_loaded": "The experiment could not be loaded. Check your connection and reload the page.",
    # Consent
    "consent_title": "Before you start",
    "no_consent": "This is a preview, because the study has no consent text yet.",
    "agree": "I agree to take part",
    "decline": "I do not agree",
    "declined": "You have chosen not to take part. No answers were saved. You may close this page.",
    # Instructions
    "instructions": "Instructions",
    "story": (
        "A survey of {place} has sorted the {creatures} there into {kinds} kinds. It also recorded "
        "{features} features. Within a kind, one feature tells you nothing about another."
    ),
    "task": (
        "One of the {creatures} has been picked at random and is out of sight. Your task is to "
        "work out its kind. You may ask about just one feature, and you will be told the truth."
    ),
    "task_payoffs": (
        "One of the {creatures} has been picked at random and is out of sight. Your task is to "
        "make a decision about it that earns as many points as possible. The points depend on its "
        "true kind. First you may ask about just one feature, and you will be told the truth."
    ),
    "described": "You will see what the survey found.",
    "experienced": "First you will get to know the {creatures}, by sorting many of them.",
    "asked": "We will ask you this: {question}",
    "several": (
        "There are {parts} parts. Each has a survey of its own, so what holds in one part says "
        "nothing about the next."
    ),
    "part": "Part {part} of {parts}",
    # Probabilities and payoffs
    "kinds": "The kinds",
    "features": "The features",
    "result": "Result",
    "prior_percentages": "Of all the {creatures}, these percentages are of each kind.",
    "prior_frequencies": "Out of every {total} {creatures}, this many are of each kind.",
    "prior_icons": "These {total} symbols stand for all the {creatures}.",
    "table_percentages": "For each kind, a table shows what percentage had each result.",
    "table_frequencies": "For each kind, a table shows how many {creatures} had each result.",
    "table_icons": "Each picture stands for {total} {creatures} of one kind, and their results.",
    "out_of": "out of {total}",
    "icon_key": "{name}: {count}",
    "decision": "Your decision",
    "points": "Points if its kind is",
    # The comprehension check
    "check_title": "Is everything clear?",
    "check_again": "Not every answer was right. Please read the instructions and try again.",
    "check_ask": "How many features may you ask about?",
    "check_ask_one": "Just one",
    "check_ask_two": "Two",
    "check_ask_any": "As many as I like",
    "check_goal": "What is your task?",
    "check_goal_kind": "To work out the kind of the one that is out of sight",
    "check_goal_points": "To earn as many points as possible",
    "check_goal_yes": "To guess which result a feature will have",
    "check_goal_count": "To count the {creatures}",
    "check_rank": "Which feature should get rank 1?",
    "check_rank_most": "The most useful",
    "check_rank_least": "The least useful",
    "check_read": "Of the kind {kind}, how many had the result {result} for {feature}?",
    # Learning by experience
    "learning_title": "Getting to know the {creatures}",
    "learning": (
        "You will see {creatures} one at a time, picked at random. Guess the kind of each, and you "
        "will be told the truth. Nobody can be right every time, so learn which kind the features "
        "make most likely.\n\nEach round has {trials} {creatures}. This ends when you nearly "
        "always pick the most likely kind, or after round {rounds}.\n\nOn a keyboard, you can use "
        "the number keys and Enter."
    ),
    "progress": "Round {round}: {trial} of {trials}",
    "guess": "Which kind is this one?",
    "right": "Right. Its kind is {kind}.",
    "wrong": "Wrong. Its kind is {kind}.",
    "another_round": "Your score for picking the most likely kind is {score}. Aim for {criterion}.",
    "recall": "Go by what you have learnt about the {creatures}.",
    # The response
    "ask_rank": (
        "How useful would it be to ask about each feature? Give rank 1 to the most useful, 2 to "
        "the next, and so on. Features that seem equally useful may share a rank."
    ),
    "ask_choice": "Which one feature would be the most useful to ask about?",
    "rank": "Your rank",
    "choose": "Ask about {feature}",
    # The end
    "saving": "Saving your answers. Please keep this page open.",
    "thanks": "Thank you",
    "saved": "Your answers have been saved.",
    "downloaded": "Your answers are in the downloaded file {file}. Please tell the experimenter.",
    "not_saved_title": "Your answers have not reached us",
    "not_saved": (
        "Nothing is lost: they are in the file {file}, in your downloads. Please send it to "
        "{contact}. If you cannot find the file, copy the text below into a message."
    ),
    "researcher": "the researcher who invited you",
    "download": "Download the file again",
    "retry": "Try saving again",
    "your_data": "Your answers as text",
    "complete": "Complete the study",
}


def wording(own: Mapping[str, str]) -> dict[str, str]:
    """`WORDING`, with the user's `own` texts in place of some."""
    for key, text in own.items():
        if key not in WORDING:
            guess = "".join(f" (did you mean {k}?)" for k in get_close_matches(key, WORDING, 1))
            raise InputError(f"there is no wording called {key}{guess}.")
        known = dict.fromkeys([*_FIELD.findall(WORDING[key]), *_EVERYWHERE])
        if unknown := [field for field in _FIELD.findall(text) if field not in known]:
            fields = ", ".join(f"{{{field}}}" for field in known)
            raise InputError(f"{key} can hold {fields}, but not {{{unknown[0]}}}.")
        if not text.strip():
            raise InputError(f"{key} is empty.")
    return WORDING | dict(own)
