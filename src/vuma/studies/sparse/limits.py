"""The sizes of games. Nothing here imports NumPy, so that a config can be checked against them."""

BLOCK = 2_000  # games that share a random stream; a job plays whole blocks
MAX_QUERIES = 10_000
MAX_HYPOTHESES = 1_000_000
MAX_CELLS = 10_000_000


def size_refusal(hypotheses: int, queries: int) -> str | None:
    """Why games on a space of this size are refused, if they are."""
    if hypotheses > MAX_HYPOTHESES or queries > MAX_QUERIES or hypotheses * queries > MAX_CELLS:
        return (
            f"A space of {hypotheses:,} hypotheses by {queries:,} yes/no queries is too large for "
            f"games, which take up to {MAX_HYPOTHESES:,} hypotheses, {MAX_QUERIES:,} queries, "
            f"and {MAX_CELLS:,} for their product."
        )
    return None
