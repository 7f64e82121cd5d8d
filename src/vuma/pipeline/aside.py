"""Setting aside what a run would destroy, and what it would leave to look current."""

import filecmp
import shutil
import time
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import count, groupby
from pathlib import Path

from vuma.pipeline.fingerprint import files_in
from vuma.pipeline.records import RESULTS, is_recorded, not_as_written

ASIDE = Path("set_aside")  # outside results/, which may be deleted, and which a config cannot name

_DESIGNS = RESULTS / "designs"
_MODELS = ("model.csv", "models")
_PRINTED = ("key.csv", "sheets.html", "blank_responses.csv", "training.csv")
_ONLINE = ("online/index.html", "online/study.jzip")
_CACHE = ".npy"  # nobody types into these, and they can be large
_LISTED = 4  # paths in a message, for each reason and each folder of results/

_DESIGN = "Designs as they were before this run, in case you printed or typed into them"
_EDITED = "Files that were changed or added by hand"
_UNKNOWN = "Files that this run replaced, and that vuma has no record of writing"
_LEFT = "Results that the config no longer asks for"


class Aside:
    """One run's folder in set_aside/, where each file has the path that it had in results/."""

    def __init__(self) -> None:
        self._reasons: dict[Path, str] = {}

    @cached_property
    def folder(self) -> Path:
        now = time.strftime("%Y-%m-%d_%H%M%S")
        folders = (ASIDE / (f"{now}_{n}" if n > 1 else now) for n in count(1))
        folder = next(folder for folder in folders if not folder.exists())
        folder.mkdir(parents=True)
        return folder

    def keep_designs(self, replaced: Collection[Path]) -> None:
        """Copy each design that is about to change, whole: a key is no use without its model."""
        designs = {_DESIGNS / p.parts[2] for p in replaced if p.is_relative_to(_DESIGNS)}
        for design in sorted(designs):
            for file in files_in(design):
                self._copy(file)
                self._reasons[design] = _DESIGN
            if any(design / name in replaced for name in _MODELS):
                # Or a run that stopped short of the materials would leave them by another model.
                for name in (*_PRINTED, *_ONLINE):
                    (design / name).unlink(missing_ok=True)
                if design / "models" in replaced:  # it had one environment before, or several
                    (design / "model.csv").unlink(missing_ok=True)
                elif is_recorded(design / "models"):
                    shutil.rmtree(design / "models", ignore_errors=True)

    def keep_users_files(self, replaced: Iterable[Path]) -> None:
        """Copy whatever in these outputs may be a user's work."""
        for output in replaced:
            for file in not_as_written(output) if output.suffix != _CACHE else ():
                self._copy(file)
                if self._reasons.keys().isdisjoint(file.parents):
                    self._reasons[file] = _EDITED if is_recorded(output) else _UNKNOWN

    def move_leftovers(self, stages: Collection[str], outputs: set[Path]) -> None:
        """Move these stages' results, if they are not among the outputs of a whole run."""
        in_use = {folder for output in outputs for folder in output.parents}
        waiting = [path for stage in stages for path in RESULTS.glob(f"{stage}/*")]
        figures = (path for stage in stages for path in RESULTS.glob(f"figures/{stage}*"))
        left = {path for path in figures if path.suffix in (".png", ".pdf")} - outputs
        while waiting:
            if (path := waiting.pop()) in in_use:
                waiting += path.iterdir()
            elif path not in outputs and _is_left_over(path, path.parent in in_use):
                left.add(path)
        for path in sorted(left):
            if files_in(path):
                self._place(path).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(path, self._place(path))
                self._reasons[path] = _LEFT

    def close(self) -> str:
        """Drop the copies that the run has made needless, and say what is left, and where."""
        for path, reason in list(self._reasons.items()):
            copies = files_in(self._place(path))
            if reason != _LEFT and all(map(self._is_in_results, copies)):
                del self._reasons[path]
                for copy in copies:
                    copy.unlink()
                    _remove_empty(copy.parent)
        lines = []
        for reason in (_EDITED, _DESIGN, _UNKNOWN, _LEFT):
            paths = sorted(path for path, why in self._reasons.items() if why == reason)
            lines += [f"{reason}, now set aside:"] if paths else []
            for folder, group in groupby(paths, lambda path: path.parts[1]):
                named = list(group)
                lines += [f"  {self._describe(path)}" for path in named[:_LISTED]]
                if len(named) > _LISTED:
                    lines.append(f"  and {len(named) - _LISTED:,} more in {self.folder / folder}")
        return "\n".join(lines)

    def _place(self, path: Path) -> Path:
        return self.folder / path.relative_to(RESULTS)

    def _copy(self, file: Path) -> None:
        self._place(file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(file, self._place(file))

    def _is_in_results(self, copy: Path) -> bool:
        file = RESULTS / copy.relative_to(self.folder)
        return file.is_file() and filecmp.cmp(copy, file, shallow=False)

    def _describe(self, path: Path) -> str:
        place = self._place(path)
        if self._reasons[path] != _DESIGN:
            return str(place)
        changed = [copy.name for copy in files_in(place) if not self._is_in_results(copy)]
        return f"{place} (differs in {', '.join(changed)})"


def _is_left_over(path: Path, beside_results: bool) -> bool:
    """Beside current results, a user's own file stays, and so do arrays that may serve again."""
    return path.is_dir() or not beside_results or (path.suffix != _CACHE and is_recorded(path))


def _remove_empty(folder: Path) -> None:
    while folder.is_relative_to(ASIDE) and not folder.is_symlink() and not any(folder.iterdir()):
        folder.rmdir()
        folder = folder.parent
