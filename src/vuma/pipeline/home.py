"""Where the installed Snakefile, rules, scripts and resources are."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent

# A wheel carries them inside the package. An editable install leaves them in the checkout.
HOME = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parent.parent
