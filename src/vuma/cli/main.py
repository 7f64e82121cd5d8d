"""Arguments in, and errors out without a traceback."""

import argparse
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from vuma.cli.init import STARTERS, init_study
from vuma.errors import InputError
from vuma.norms.names import CATALOGUE, NELSON


def main(arguments: Sequence[str] | None = None) -> int:
    given = _parser().parse_args(arguments)
    logging.basicConfig(format="Note: %(message)s", force=True)
    try:
        # As bytes, so that CSV is the same UTF-8 on every system.
        sys.stdout.buffer.write(_output(given).encode(errors="surrogateescape"))
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`
        sys.stderr.close()
    except (InputError, OSError) as error:
        print(f"vuma: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _output(given: argparse.Namespace) -> str:
    """Each command imports only what it needs, to start quickly."""
    if given.command == "score":
        from vuma.cli.score import score_text
        from vuma.files.scores import read_model_or_space

        model = read_model_or_space(
            given.file, given.payoffs, space=given.space, ignore=given.ignore
        )
        return score_text(model, given.norm, given.csv)
    if given.command == "read":
        from vuma.cli.read import read_text

        keys = {"file": given.file, "response": given.response, "key": given.key}
        return read_text(given.model, keys, given.set)
    return init_study(given.folder, given.starter) + "\n"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="vuma",
        description="Score questions by their usefulness, read responses, and start studies.",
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

    read = commands.add_parser("read", help="show what a file of responses gives, and from where")
    read.add_argument("file", nargs="+", metavar="FILE", help="a file, a folder or a zip")
    read.add_argument(
        "--model",
        type=Path,
        action="append",
        required=True,
        metavar="MODEL",
        help="a model's file, or a folder of them, each named by its stem; may be repeated",
    )
    read.add_argument("--response", metavar="KIND", help="as in the config; rank by default")
    read.add_argument("--key", metavar="KEY", help="a counterbalancing key")
    read.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="LINE",
        help="another line of the study's config, such as 'where: {phase: test}'; may be repeated",
    )

    init = commands.add_parser("init", help="make a study folder in which snakemake runs")
    init.add_argument("folder", type=Path, metavar="DIR", help="no file in it is overwritten")
    init.add_argument(
        "--starter",
        choices=STARTERS,
        help="one small study to make your own: a ranking study, a log of games or a new design. "
        "Without this, the folder rebuilds both papers",
    )
    return parser
