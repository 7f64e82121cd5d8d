"""The terms that a newcomer does not know, each defined where the page first uses it."""

import re
from dataclasses import dataclass, field

TERMS = {
    "belief model": "the hypotheses, how likely each is, and the answers that each predicts",
    "prior": "how likely each hypothesis is before any question is asked",
    "random environment": "two hypotheses and some yes/no questions, with random probabilities",
    "information gain": "how far an answer is expected to reduce uncertainty (entropy)",
    "KL distance": "how far an answer moves the beliefs, in bits; it gives questions "
    "the same values as information gain",
    "probability gain": "how much an answer raises the chance of a right guess",
    "impact": "how much an answer changes each hypothesis's probability, on average",
    "diagnosticity": "how much likelier an answer is under one hypothesis than under the other",
    "log diagnosticity": "diagnosticity with the logarithm of that ratio",
    "utility gain": "what an answer adds to the payoff of the best decision",
    "probability of certainty": "the chance that an answer settles the matter",
    "likelihood difference": "how much two hypotheses differ in the chance of a yes",
    "take the difference": "the largest gap between two hypotheses in the joint "
    "probability of an answer",
    "any informative": "whether a question can change the belief at all",
    "positivity": "the chance of a yes under the likeliest hypothesis",
    "Sharma-Mittal": "a family of norms like information gain, whose order and degree set how "
    "uncertainty is measured",
    "positive test": "asking what the hypotheses in mind most expect to get a yes",
    "negative test": "asking what they least expect to get a yes",
    "limited bisection": "asking what splits the hypotheses in mind in half",
    "full bisection": "asking what splits all the remaining hypotheses most evenly",
    "optimal strategy": "asking what is expected to leave the least uncertainty, if the "
    "hypotheses that are not in mind say yes at random; where they do not, it can be beaten",
    "sparsity": "the share of cases to which a rule says yes; a sparse rule seldom does",
    "DStr": "disagreement strength, from 0 to 100: the geometric mean of two norms' opposite "
    "preferences between two questions",
    "separation": "two norms' highest disagreement strength over a design's pairs of questions",
    "greedy plan": "asking at each step the question that a norm finds most useful",
    "noise": "how much a person slips, from 0 (never) to 1 (at random)",
    "softmax": "slips that confuse questions of similar usefulness most",
    "protected exceedance": "the probability that a share of people is the largest, allowing "
    "that all may be equal",
    "R-hat": "a check of the computation, which is near 1 once it has settled",
    "efficiency": "the usefulness of the question asked, over that of the best on offer",
    "base rates": "in Wason's task, with the rule “if A, then 2” and the cards A, K, 2 and 3, how "
    "common people take A and 2 to be",
    "G²": "a measure of misfit, which is 0 for a perfect fit",
}


@dataclass
class Glossary:
    """The terms that a reader has yet to meet."""

    unmet: dict[str, str] = field(default_factory=TERMS.copy)

    def meet(self, text: str) -> dict[str, str]:
        """The definitions of the terms that `text` is the first to use."""
        used = [t for t in self.unmet if re.search(rf"\b{t}s?\b", text, re.IGNORECASE)]
        return {term: self.unmet.pop(term) for term in used}

    def aside(self) -> "Glossary":
        """For a folded part, which the reader may never open."""
        return Glossary(self.unmet.copy())
