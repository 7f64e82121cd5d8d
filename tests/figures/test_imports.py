import subprocess
import sys


def test_figures_that_seldom_need_seaborn_do_not_import_it():
    modules = ["environments", "limiting_cases", "number_rules", "plans", "sparse_sweep", "trees"]
    code = "".join(f"import vuma.figures.{module}\n" for module in modules)
    code += "import sys; assert 'seaborn' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
