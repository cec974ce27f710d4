"""Read an autograder zip, and refuse one that asks for what only otter itself can do."""

import hashlib
import json
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import yaml
from filelock import FileLock
from pydantic import BaseModel, ValidationError

from autograder.otter_assignments.requirements import Requirements, requirements_in
from course_utils.engine.upload.clutter import is_never_work
from course_utils.engine.upload.files import ZIP_ERRORS
from course_utils.errors import UserError

_CONFIG_FILE, _RUNNER_FILE = "otter_config.json", "run_otter.py"
# It only sends mail. Any other plugin can change a score.
_HARMLESS_PLUGIN = "otter.plugins.builtin.GmailNotifications"


class Settings(BaseModel, frozen=True):
    """The part of otter's configuration that bears on scores."""

    assignment_name: str | None = None
    seed: int | None = None
    seed_variable: str | None = None
    points_possible: float | None = None
    score_threshold: float | None = None


@dataclass(frozen=True)
class AutograderZip:
    path: Path
    settings: Settings
    requirements: Requirements
    # The text of each test file, by the name that `grader.check` takes.
    tests: dict[str, str]
    # What otter lays beside a notebook, its tests included. Each is under its path there.
    given: dict[str, zipfile.ZipInfo]

    @property
    def files_digest(self) -> str:
        """Digest the data files."""
        files = [
            (name, member.file_size, member.CRC)
            for name, member in sorted(self.given.items())
            if not name.startswith("tests/")
        ]
        return digest_of(files)

    def unpacked(self, cache: Path) -> Path:
        """Give a folder that holds what otter lays beside a notebook, and no more of the zip."""
        folder = cache.resolve() / "given" / digest_of(self.files_digest, self.tests)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():
                draft = folder.with_suffix(".part")
                shutil.rmtree(draft, ignore_errors=True)
                self._unpack(draft)
                draft.rename(folder)
        return folder

    def _unpack(self, folder: Path) -> None:
        (folder / "tests").mkdir(parents=True)
        try:
            with zipfile.ZipFile(self.path) as archive:
                for name, member in self.given.items():
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    with archive.open(member) as packed, (folder / name).open("wb") as file:
                        shutil.copyfileobj(packed, file)
        except ZIP_ERRORS as error:
            raise UserError(f"{self.path} is damaged ({error}). Get it again.") from None


def digest_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


def read_zip(path: Path) -> AutograderZip:
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(path, archive)
    except (yaml.YAMLError, json.JSONDecodeError, ValidationError) as error:
        raise UserError(f"The settings in {path} cannot be read. Build it again. {error}") from None
    except ZIP_ERRORS as error:
        raise UserError(
            f"{path} cannot be read as a zip ({error}). As --course, give a course's folder, an "
            "otter autograder zip, or an otter master notebook."
        ) from None


def _read(path: Path, archive: zipfile.ZipFile) -> AutograderZip:
    members = _members(path, archive)

    def text(name: str) -> str:
        data = archive.read(members[name]) if name in members else b""
        return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")

    config = json.loads(text(_CONFIG_FILE) or "{}")
    settings = Settings.model_validate(config)
    refuse_unsupported(path, config)
    if any(name.startswith("tests/") and name.lower().endswith(".r") for name in members):
        raise unsupported(path, "tests in R")
    if _CONFIG_FILE not in members and "score_threshold" in text(_RUNNER_FILE):
        raise unsupported(path, f"the settings of otter 1, in {_RUNNER_FILE}")
    given = {
        name.removeprefix("files/"): member
        for name, member in members.items()
        if name.startswith("files/") and not name.startswith("files/tests/")
    }
    given |= {name: member for name, member in members.items() if name.startswith("tests/")}
    tests = {
        file.stem: text(str(file))
        for file in map(PurePosixPath, sorted(given))
        if file.parent.parts == ("tests",) and file.suffix == ".py" and file.stem != "__init__"
    }
    requirements = requirements_in(text("environment.yml"), text("requirements.txt"))
    return AutograderZip(path, settings, requirements, tests, given)


def _members(path: Path, archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """List a zip's files, without the folder that unzipping and zipping it again puts around."""
    files = {PurePosixPath(each.filename): each for each in archive.infolist() if not each.is_dir()}
    roots = {file.parent for file in files if file.name in (_CONFIG_FILE, _RUNNER_FILE)}
    if not roots:
        raise UserError(
            f"{path} is not an otter autograder zip: it has no {_CONFIG_FILE}. Give the zip that "
            "`otter assign` or `otter generate` wrote, or the master notebook."
        )
    root = min(roots, key=lambda folder: len(folder.parts))
    return {
        str(file.relative_to(root)): member
        for file, member in files.items()
        if file.is_relative_to(root) and not any(map(_is_left_out, file.parts))
    }


def _is_left_out(part_of_path: str) -> bool:
    leads_outside = part_of_path == ".." or "\\" in part_of_path
    return leads_outside or is_never_work(part_of_path)


def refuse_unsupported(path: Path, config: dict[str, Any]) -> None:
    """`config` is otter's configuration for grading."""
    if str(config.get("lang", "python")).lower() != "python":
        raise unsupported(path, f"the language {str(config['lang']).title()}")
    if config.get("grade_from_log"):
        raise unsupported(path, "`grade_from_log`")
    for plugin in config.get("plugins") or []:
        # A plugin is a name, or a mapping from its name to its options.
        name = plugin if isinstance(plugin, str) else ", ".join(plugin)
        if name != _HARMLESS_PLUGIN:
            raise unsupported(path, f"the plugin {name}, which may change scores")


def unsupported(path: Path, feature: str) -> UserError:
    return UserError(
        f"Nothing was graded: {path} uses {feature}. statml does not support that, so grade this "
        "assignment with otter itself."
    )
