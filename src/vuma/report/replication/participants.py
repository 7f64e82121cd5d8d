"""Measures of a study of people: Tables 7 and 11 of Nelson (2005), and his tests."""

from vuma.report.replication.measure import Study, entry


def summary(study: Study, column: str) -> float:
    return float(study.table("summary")[column].iloc[0])


def asked(study: Study) -> float:
    return study.table("questions")["question"].nunique()


def mean_response(study: Study, question: str) -> float:
    return float(entry(study.column("questions", "question", "mean_response"), question))


def unreported(study: Study, norm: str) -> float:
    return float(entry((study.settings["unreported"] or {}).get("mean_spearman", {}), norm))


def by_norm(study: Study, norm: str, column: str) -> float:
    return float(entry(study.column("norms", "norm", column), norm))


def spearman_is_lower(study: Study, norm: str) -> bool:
    return by_norm(study, norm, "mean_spearman") < by_norm(study, norm, "mean_pearson")


def pattern(study: Study, ranking: str, column: str) -> float:
    by_pattern = study.column("patterns", "pattern", column)
    # A tie is written in the order of the model's questions, which may be any.
    return float(entry({_tiers(p): value for p, value in by_pattern.items()}, _tiers(ranking)))


def all_patterns(study: Study, column: str) -> float:
    return float(study.table("patterns")[column].sum())


def _tiers(ranking: str) -> str:
    return " > ".join(" = ".join(sorted(tier.split(" = "))) for tier in ranking.split(" > "))
