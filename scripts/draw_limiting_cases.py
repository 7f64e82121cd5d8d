from vuma.figures.limiting_cases import draw_dstr
from vuma.figures.style import save_figures
from vuma.files.results import read_result
from vuma.pipeline.job import FigureSettings, run_job

with run_job(FigureSettings) as job, save_figures(job.results / "figures", **job.settings) as save:
    save("limiting_cases", draw_dstr(read_result(job.input.cases)))
