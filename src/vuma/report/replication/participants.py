"""Measures of a study of people: Tables 7 and 11 of Nelson (2005), and his tests."""

from vuma.report.replication.measure import PaperStudy, entry


def summary(study: PaperStudy, column: str) -> float:
    return float(study.table("summary")[column].iloc[0])


def asked(study: PaperStudy) -> float:
    return study.table("questions")["question"].nunique()


def mean_response(study: PaperStudy, question: str) -> float:
    return float(entry(study.column("questions", "question", "mean_response"), question))


def unreported(study: PaperStudy, norm: str) -> float:
    return float(entry((study.settings["unreported"] or {}).get("mean_spearman", {}), norm))


def by_norm(study: PaperStudy, norm: str, column: str) -> float:
    return float(entry(study.column("norms", "norm", column), norm))


def spearman_is_lower(study: PaperStudy, norm: str) -> bool:
    return by_norm(study, norm, "mean_spearman") < by_norm(study, norm, "mean_pearson")


def pattern(study: PaperStudy, ranking: str, column: str) -> float:
    by_pattern = study.column("patterns", "pattern", column)
    # A tie is written in the order of the model's questions, which may be any.
    return float(entry({_tiers(p): value for p, value in by_pattern.items()}, _tiers(ranking)))


def all_patterns(study: PaperStudy, column: str) -> float:
    return float(study.table("patterns")[column].sum())


def _tiers(ranking: str) -> str:
    return " > ".join(" = ".join(sorted(tier.split(" = "))) for tier in ranking.split(" > "))
