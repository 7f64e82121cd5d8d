import subprocess
import sys


def test_no_figure_pays_for_seaborn_before_it_needs_it():
    code = (
        "import importlib, pkgutil, sys, vuma.figures\n"
        "for module in pkgutil.iter_modules(vuma.figures.__path__, 'vuma.figures.'):\n"
        "    importlib.import_module(module.name)\n"
        "assert 'vuma.figures.heat_maps' in sys.modules and 'seaborn' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
