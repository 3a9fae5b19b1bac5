"""The specimen pools, as files that `verify --source` can take."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

SPECIMENS = Path(__file__).resolve().parent.parent / "specimens"


@dataclass(frozen=True)
class Specimen:
    path: Path

    @property
    def name(self):
        return self.path.stem

    @property
    def group(self):
        return self.path.parent.name

    @property
    def is_faulty(self):
        return self.group != "correct"

    @property
    def has_data_race(self):
        return bool(re.search(r"^Data race: yes", self.path.read_text(), re.MULTILINE))

    def source(self, folder):
        """The whole C file, made in `folder` if it is a patch."""
        if not self.is_faulty:
            return self.path
        made = Path(folder) / f"{self.name}.c"
        if not made.exists():
            patch = ["patch", "-s", "-p0", "-o", made, "-i", self.path]
            subprocess.run(patch, cwd=SPECIMENS, check=True)
        return made


def specimens(*groups):
    return [Specimen(path) for group in groups for path in sorted((SPECIMENS / group).iterdir())]


def specimen(name):
    return next(each for each in specimens("correct", "faulty", "weak") if each.name == name)
