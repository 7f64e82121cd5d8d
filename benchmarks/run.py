"""Time vuma beside its peers, and check that they agree: `make bench`, or name the parts to run.

A part can also be one function of its module, as in `scoring.dense_models`.
"""

import os
import platform
import subprocess
import sys
from pathlib import Path

import numpy as np

HEADINGS = {
    "scoring": "Scoring: vuma, then its peer",
    "searches": "Searches: vuma, then its peer",
    "weights": "Weights: vuma, then its peer",
    "commands": "Commands: vuma, then the baseline",
    "interfaces": "Studies of participants: the workflow, Python, and vuma read",
    "growth": "Growth: the usual size, then ten times it",
}


def run(part, heading, **variables):
    """In a process of its own, so that one part's memory does not count against the next."""
    print(f"\n{heading}", flush=True)
    module, _, function = part.partition(".")
    code = f"import time_{module}; time_{module}.{function or 'main'}()"
    environment = os.environ | variables
    subprocess.run(
        [sys.executable, "-c", code], cwd=Path(__file__).parent, env=environment, check=True
    )


found = np.show_config("dicts")["SIMD Extensions"].get("found", [])
avx512 = " ".join(name for name in found if name.startswith(("AVX512", "X86_V4")))
print(f"{platform.machine()}, {os.cpu_count()} cores, NumPy {np.__version__}, {' '.join(found)}")
for part in sys.argv[1:] or HEADINGS:
    run(part, HEADINGS[part.partition(".")[0]])
    if part.startswith("scoring") and avx512:
        run(part, "The same without AVX-512", NPY_DISABLE_CPU_FEATURES=avx512)
