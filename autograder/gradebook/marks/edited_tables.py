"""Set aside a CSV file that someone has typed into, before a command writes it afresh."""

import hashlib
import json
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from autograder.errors import warn
from autograder.gradebook.writing import replace_files

# It holds the digests of what was last written under each name.
_RECORD = ".tables.json"


def replace_keeping_edits(folder: Path, tables: Mapping[str, bytes]) -> None:
    record = folder / _RECORD
    written = json.loads(record.read_bytes()) if record.is_file() else {}
    files, digests = {}, {}
    for name, data in tables.items():
        file = folder / name
        files[file] = data
        digests[name] = [_digest(data)]
        old = file.read_bytes() if file.is_file() else data
        if old == data:
            continue
        # The old digest stays on record, in case the command stops before the table is replaced.
        digests[name].append(_digest(old))
        if name not in written:
            # An earlier release kept no record, so nothing says whether this one was edited.
            replace_files({_free_name(file, "before-upgrade"): old})
        elif _digest(old) not in written[name]:
            aside = _free_name(file, "edited")
            replace_files({aside: old})
            warn(
                f"{file} was edited, which changes no grade. Your version is now {aside.name}. "
                "To change a score, override it with `statml mark`."
            )
    replace_files({record: json.dumps(digests).encode()} | files)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _free_name(file: Path, label: str) -> Path:
    free = file.with_name(f"{file.stem}.{label}.csv")
    numbers = count(2)
    while free.exists():
        free = file.with_name(f"{file.stem}.{label}-{next(numbers)}.csv")
    return free
