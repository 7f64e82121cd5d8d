"""`vuma init`: a study folder with an example config and its inputs."""

import shlex
from pathlib import Path

from vuma.pipeline.home import HOME

SNAKEFILE = """\
# The rules come from the installed vuma, so an upgrade reaches this folder. Edit config.yaml.
from vuma.pipeline.home import include_rules

include_rules(workflow)
"""


# Each starter's own files are in starters/NAME/. It also takes these examples, under new names.
STARTERS = {
    "ranking": {"simulated_export.csv": "resources/examples/simulated_qualtrics.csv"},
    "games": {
        "zoo.csv": "resources/zoo.csv",
        "simulated_log.csv": "resources/examples/simulated_guess_who.csv",
    },
    "design": {},
}


def init_study(folder: Path, starter: str | None = None) -> str:
    """Add the files that `folder` lacks, and say what was done. No file is overwritten.

    Without a `starter`, the folder rebuilds both papers.
    """
    sources = _files(HOME, "profiles/**/*")
    if starter:
        sources |= _files(Path(__file__).parent / "starters" / starter, "*")
        sources |= {Path(name): HOME / source for name, source in STARTERS[starter].items()}
    else:
        sources |= _files(HOME, "config.yaml") | _files(HOME, "resources/**/*")
    contents = {name: source.read_bytes() for name, source in sources.items()}
    contents[Path("Snakefile")] = SNAKEFILE.encode()
    kept = []
    for name, content in sorted(contents.items()):
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("xb") as file:
                file.write(content)
        except FileExistsError:
            if not target.is_file() or target.read_bytes() != content:
                kept.append(f"Kept your own {target}.")
    start = f"cd {shlex.quote(str(folder))} && snakemake --cores all"
    return "\n".join([*kept, f"{folder} is ready. Edit its config.yaml, then run:", f"  {start}"])


def _files(folder: Path, pattern: str) -> dict[Path, Path]:
    return {file.relative_to(folder): file for file in folder.glob(pattern) if file.is_file()}
