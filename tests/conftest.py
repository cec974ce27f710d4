import contextlib
import gc
import os
import shutil
import sys

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from autograder.cli import main
from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import read_course
from autograder.release.assigning import assign
from autograder.release.suites import suite_of
from course_utils.engine.runner.child import PROGRAM
from course_utils.engine.sandbox.launchers import UnconfinedLauncher, warming_up
from course_utils.engine.sandbox.ways import Way, ways_of_this_system
from tests.classroom import Laptop, shared_launcher, shared_sandbox, write_class
from tests.forked_launcher import ForkedLauncher
from tests.support import STATML, TOY, solved_bytes

BROWSER_PATIENCE_MS = 120_000
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
SLOWER_WAYS = ("under_landlock", "unconfined")
settings.register_profile("repeatable", deadline=None, derandomize=True, database=None)
settings.load_profile("repeatable")


def pytest_configure():
    # The workers fill every core already, and idle BLAS threads would spin against them.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Spare the garbage collector from scanning the imported libraries again and again."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_collection_modifyitems(items):
    """Start the longest files first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.parent.name != "end_to_end")


@pytest.fixture(scope="session")
def run_folder(tmp_path_factory):
    """A folder for the whole run, which xdist's workers share."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session", autouse=True)
def private_cache(run_folder):
    os.environ["STATML_CACHE"] = str(run_folder / "cache")


@pytest.fixture(scope="session", autouse=True)
def close_shared_sandbox():
    with shared_sandbox:
        yield


@pytest.fixture(scope="session", autouse=True)
def unconfined_where_there_is_no_way():
    """On Windows the tests, whose notebooks are their own, grade as if with --unconfined."""
    if not ways_of_this_system():
        defaults = main.context_settings["default_map"] = {"grade": {"unconfined": True}}
        STATML[-1] = f"from autograder.cli import main; main(default_map={defaults})"


@pytest.fixture(scope="session")
def unavailable():
    """Skips a test for want of something, except in CI, which must have everything."""
    return pytest.fail if os.environ.get("STATML_NO_SKIPS") else pytest.skip


@pytest.fixture(scope="session")
def toy():
    """The toy course's two problems, built."""
    course = read_course(TOY)
    return [assign(load_problem(entry), course.seed) for entry in course.entries]


@pytest.fixture(scope="session")
def toy_suites(toy):
    return [suite_of(built) for built in toy]


@pytest.fixture
def toy_copy(tmp_path):
    return shutil.copytree(TOY, tmp_path / "course", ignore=shutil.ignore_patterns("__pycache__"))


@pytest.fixture(scope="session")
def best_launcher():
    return shared_launcher()


@pytest.fixture(scope="session")
def confined(best_launcher, unavailable):
    if isinstance(best_launcher, UnconfinedLauncher):
        unavailable(f"student code cannot be confined here: {best_launcher.failures}")
    return best_launcher


@pytest.fixture(scope="session")
def under_landlock(unavailable):
    if sys.platform != "linux":
        unavailable("Landlock needs Linux")
    with warming_up(PROGRAM, [TOY], ways=[Way.LANDLOCK]) as ready:
        launcher = ready()
        if isinstance(launcher, UnconfinedLauncher):
            unavailable(f"Landlock cannot be used here: {launcher.failures}")
        yield launcher


@pytest.fixture(scope="session")
def unconfined(tmp_path_factory, unavailable):
    if not hasattr(os, "fork"):
        unavailable("the tests' quick way to start unconfined children needs fork")
    with contextlib.closing(ForkedLauncher(tmp_path_factory.mktemp("unconfined"))) as forking:
        yield forking


@pytest.fixture(
    params=["confined", *(pytest.param(way, marks=pytest.mark.slow) for way in SLOWER_WAYS)]
)
def launcher(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def browser(unavailable):
    installed = [path for path in map(shutil.which, BROWSERS) if path]
    if not installed:
        unavailable("Chromium is not on PATH, so nothing was tested in a browser")
    expect.set_options(timeout=BROWSER_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed[0])


@pytest.fixture
def page(browser):
    """A tab with no cookies or storage from any other test."""
    with browser.new_context(viewport={"width": 1200, "height": 1000}) as context:
        context.set_default_timeout(BROWSER_PATIENCE_MS)
        yield context.new_page()


@pytest.fixture(scope="session")
def graded_class(tmp_path_factory, toy):
    folder = tmp_path_factory.mktemp("graded")
    write_class(folder, toy)
    Laptop(folder).grade("--roster", folder / "roster.csv")
    return folder


@pytest.fixture
def ta(tmp_path):
    """A laptop on which nothing has been graded."""
    return Laptop(tmp_path / "Tess")


@pytest.fixture(scope="session")
def work(toy):
    """Gives a right notebook, but for `changes`. Its proof is blank, so it scores 11 unmarked."""
    return lambda **changes: solved_bytes(toy[0], **{"zero_sum_proof": ""} | changes)


@pytest.fixture
def laptop(graded_class, tmp_path):
    return Laptop(shutil.copytree(graded_class, tmp_path / "laptop"))
