"""The works that a report may cite."""

import re

_WORKS = {  # by the first author and the year
    ("Baron", 1988): "Baron, J., Beattie, J., & Hershey, J. C. (1988). Heuristics and biases in "
    "diagnostic reasoning: II. Congruence, information, and certainty. Organizational Behavior and "
    "Human Decision Processes, 42, 88-110.",
    ("Gelman", 2013): "Gelman, A., Carlin, J. B., Stern, H. S., Dunson, D. B., Vehtari, A., & "
    "Rubin, D. B. (2013). Bayesian data analysis (3rd ed.). CRC Press.",
    ("Luce", 1959): "Luce, R. D. (1959). Individual choice behavior: A theoretical analysis. "
    "Wiley.",
    ("MacKinnon", 1985): "MacKinnon, J. G., & White, H. (1985). Some heteroskedasticity-consistent "
    "covariance matrix estimators with improved finite sample properties. Journal of Econometrics, "
    "29(3), 305-325.",
    ("Mallows", 1957): "Mallows, C. L. (1957). Non-null ranking models. I. Biometrika, 44(1/2), "
    "114-130.",
    ("Nelson", 2005): "Nelson, J. D. (2005). Finding useful questions: On Bayesian diagnosticity, "
    "probability, impact, and information gain. Psychological Review, 112(4), 979-999.",
    ("Oaksford", 2003): "Oaksford, M., & Chater, N. (2003). Optimal data selection: Revision, "
    "review, and reevaluation. Psychonomic Bulletin & Review, 10(2), 289-318.",
    ("Perfors", 2009): "Perfors, A. F., & Navarro, D. J. (2009). Confirmation bias is rational "
    "when hypotheses are sparse. Proceedings of the 31st Annual Conference of the Cognitive "
    "Science Society, 2741-2746.",
    ("Plackett", 1975): "Plackett, R. L. (1975). The analysis of permutations. Applied Statistics, "
    "24(2), 193-202.",
    ("Ragni", 2018): "Ragni, M., Kola, I., & Johnson-Laird, P. N. (2018). On selecting evidence to "
    "test hypotheses: A theory of selection tasks. Psychological Bulletin, 144(8), 779-796.",
    ("Rigoux", 2014): "Rigoux, L., Stephan, K. E., Friston, K. J., & Daunizeau, J. (2014). "
    "Bayesian model selection for group studies - revisited. NeuroImage, 84, 971-985.",
    ("Stephan", 2009): "Stephan, K. E., Penny, W. D., Daunizeau, J., Moran, R. J., & Friston, "
    "K. J. (2009). Bayesian model selection for group studies. NeuroImage, 46(4), 1004-1017.",
    ("Watanabe", 2010): "Watanabe, S. (2010). Asymptotic equivalence of Bayes cross validation and "
    "widely applicable information criterion in singular learning theory. Journal of Machine "
    "Learning Research, 11, 3571-3594.",
}


def cited(text: str) -> list[str]:
    """The works that `text` cites by author and year."""
    return [
        work
        for (author, year), work in _WORKS.items()
        if re.search(rf"{author}[^()]{{0,30}}?\(?{year}", text)
    ]
