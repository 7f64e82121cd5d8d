"""Arguments in, and errors out without a traceback."""

import argparse
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from vuma.errors import InputError
from vuma.norms.names import CATALOGUE, NELSON


def main(arguments: Sequence[str] | None = None) -> int:
    given = _parser().parse_args(arguments)
    logging.basicConfig(format="Note: %(message)s", force=True)
    try:
        if given.command == "score":
            from vuma.cli.score import score_text
            from vuma.files.scores import read_model_or_space

            model = read_model_or_space(
                given.file, given.payoffs, space=given.space, ignore=given.ignore
            )
            # As bytes, so that CSV is the same UTF-8 on every system.
            sys.stdout.buffer.write(score_text(model, given.norm, given.csv).encode())
            sys.stdout.flush()
        else:
            from vuma.cli.init import init_study

            print(init_study(given.folder))
    except BrokenPipeError:  # as after `| head`
        sys.stderr.close()
    except (InputError, OSError) as error:
        print(f"vuma: {error}", file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="vuma", description="Score questions by their usefulness, and start studies."
    )
    commands = parser.add_subparsers(dest="command", required=True)

    score = commands.add_parser("score", help="score the questions of a belief model or a space")
    score.add_argument(
        "file", type=Path, metavar="FILE", help="a model or a space as CSV, TSV or xlsx"
    )
    score.add_argument(
        "--norm",
        action="append",
        metavar="NAME",
        help=f"may be repeated: {', '.join(NELSON)} (these six by default), "
        f"{', '.join(CATALOGUE[len(NELSON) :])}, "
        "'sharma_mittal(ORDER, DEGREE)', or FILE.py:FUNCTION",
    )
    score.add_argument(
        "--payoffs", type=Path, metavar="FILE", help="a column `decision`, then one per hypothesis"
    )
    score.add_argument("--space", action="store_true", help="FILE is a space, whatever it holds")
    score.add_argument(
        "--ignore",
        action="append",
        default=[],
        metavar="COLUMN",
        help="of a space; may be repeated",
    )
    score.add_argument("--csv", action="store_true", help="print CSV in full precision")

    init = commands.add_parser("init", help="make a study folder in which snakemake runs")
    init.add_argument("folder", type=Path, metavar="DIR", help="no file in it is overwritten")
    return parser
