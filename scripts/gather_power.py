from pathlib import Path

from vuma.pipeline.job import run_job

with run_job(dict[str, list[Path]]) as job:
    for name, (first, *others) in job.settings.items():
        rows = (table.read_bytes().partition(b"\n")[2] for table in others)
        getattr(job.output, name).write_bytes(first.read_bytes() + b"".join(rows))
