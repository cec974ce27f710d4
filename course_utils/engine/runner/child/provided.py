"""Give a notebook what its course gave the student: figures, files and packages."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path

from course_utils import demos, packages


def provide(figures: Mapping[str, str], files: Mapping[str, str], modules: Sequence[str]) -> None:
    """Write the figures and files to the scratch folder, and let the modules be imported."""
    packages.added[:] = modules
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(base64.b64decode(content))
    # The library is read-only here, and a student's holds the other notebooks' figures too.
    folder = Path(".figures").resolve()
    folder.mkdir(exist_ok=True)
    demos.__path__[:] = [str(folder)]
    for name, source in figures.items():
        (folder / f"{name}.py").write_text(source, encoding="utf-8")
