"""Build each problem's test suite once for each version of it, and keep it in the user's cache."""

import importlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import platformdirs

from autograder.course.settings.config import Course, ListedProblem
from autograder.grading.digests import problem_digest
from autograder.records.staff_suite import StaffSuite
from autograder.records.storing import from_json, to_json
from course_utils.engine.workers import side_by_side
from course_utils.files import write_whole


def cache_folder() -> Path:
    return Path(os.environ.get("STATML_CACHE") or platformdirs.user_cache_path("statml-course"))


def _cache_file(course: Course, entry: ListedProblem) -> Path:
    return cache_folder() / "tests" / f"{entry.name}-{problem_digest(course, entry)[:24]}.json"


def cached_suites(
    course: Course, jobs: int, before_building: Callable[[], object]
) -> list[StaffSuite]:
    """Give the suite of each problem. `before_building` is called if the cache lacks any."""
    missing = [entry for entry in course.entries if not _cache_file(course, entry).is_file()]
    if missing:
        # Made now, since the sandbox can hide only a folder that exists.
        with suppress(OSError):
            (cache_folder() / "tests").mkdir(parents=True, exist_ok=True)
        before_building()
    # Building takes seconds and little memory, so even a run of one job spares two cores for it.
    if (os.cpu_count() or 1) > 1:
        jobs = max(jobs, 2)
    jobs = min(jobs, len(missing))
    if jobs > 1 and sys.platform == "linux":
        # Imported before the forks, which then share them.
        for module in ("autograder.release.assigning", "otter.assign"):
            importlib.import_module(module)
        list(side_by_side(partial(_try_to_cache, course), enumerate(missing), jobs, "fork"))
    return [_cached_suite(course, entry) for entry in course.entries]


def _try_to_cache(course: Course, entry: ListedProblem) -> None:
    # Whatever fails here fails again in the main process, which reports it.
    with suppress(BaseException):
        _cached_suite(course, entry)


def _cached_suite(course: Course, entry: ListedProblem) -> StaffSuite:
    with suppress(OSError, ValueError):
        return from_json(StaffSuite, _cache_file(course, entry).read_text(encoding="utf-8"))
    # Imported late: a run that finds every suite in the cache needs none of this.
    from autograder.course.problem.loading import load_problem
    from autograder.release.assigning import assign
    from autograder.release.suites import suite_of

    return keep_suite(course, entry, suite_of(assign(load_problem(entry), course.seed)))


def keep_suite(course: Course, entry: ListedProblem, suite: StaffSuite) -> StaffSuite:
    """Put a suite that has just been built in the cache, and return it as the cache will."""
    file, text = _cache_file(course, entry), to_json(suite)
    # Without a cache, the next run only starts more slowly.
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, text.encode())
    # Read back, so that it has the same digest now as when it comes from the cache.
    return from_json(StaffSuite, text)
