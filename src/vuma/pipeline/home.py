"""Where the installed Snakefile, rules, scripts and resources are."""

from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parent.parent

# A wheel carries them inside the package. An editable install leaves them in the checkout.
HOME = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parent.parent


def include_rules(workflow: Any) -> None:
    """What a study folder's Snakefile calls. A plain `include:` would lose the default target."""
    workflow.include(HOME / "Snakefile", overwrite_default_target=True)
