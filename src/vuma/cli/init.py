"""`vuma init`: a study folder with the example config and inputs."""

import shlex
from pathlib import Path

from vuma.pipeline.home import HOME

SNAKEFILE = """\
# The rules come from the installed vuma, so an upgrade reaches this folder. Edit config.yaml.
from vuma.pipeline.home import include_rules

include_rules(workflow)
"""


def init_study(folder: Path) -> str:
    """Add the files that `folder` lacks, and say what was done. No file is overwritten."""
    examples = [HOME / "config.yaml", *HOME.glob("profiles/**/*"), *HOME.glob("resources/**/*")]
    contents = {file.relative_to(HOME): file.read_bytes() for file in examples if file.is_file()}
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
