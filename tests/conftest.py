import contextlib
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
from tests.classroom import Laptop, write_class
from tests.collection_check import CollectionCheck
from tests.forked_launcher import ForkedLauncher
from tests.support import ROOT, STATML, TOY, solved_bytes

PATIENCE = 120_000
SLOWER_WAYS = ("under_landlock", "unconfined")
settings.register_profile("repeatable", deadline=None, derandomize=True, database=None)
settings.load_profile("repeatable")


def pytest_configure(config):
    config.pluginmanager.register(CollectionCheck(ROOT / "tests"))


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """One cache for the whole run, which xdist's workers share."""
    own = tmp_path_factory.getbasetemp()
    run = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    os.environ["STATML_CACHE"] = str(run / "cache")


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
    with warming_up(PROGRAM, [TOY]) as ready:
        yield ready()


@pytest.fixture(scope="session")
def confined(best_launcher, unavailable):
    if isinstance(best_launcher, UnconfinedLauncher):
        unavailable(f"student code cannot be confined here: {best_launcher.failures}")
    return best_launcher


@pytest.fixture(scope="session")
def under_landlock(unavailable):
    if sys.platform != "linux":
        unavailable("Landlock needs Linux")
    with warming_up(PROGRAM, [TOY], [Way.LANDLOCK]) as ready:
        if isinstance(launcher := ready(), UnconfinedLauncher):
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


@pytest.fixture
def page(unavailable):
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (chromium := next(filter(None, map(shutil.which, names)), None)):
        unavailable("Chromium is not on PATH, so nothing was tested in a browser")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1200, "height": 1000})
        page.set_default_timeout(PATIENCE)
        yield page
        browser.close()


@pytest.fixture(scope="session")
def graded_class(tmp_path_factory, toy):
    folder = tmp_path_factory.mktemp("graded")
    write_class(folder, toy)
    Laptop(folder).grade("--roster", folder / "roster.csv")
    return folder


@pytest.fixture
def ta(tmp_path, best_launcher):
    """A laptop on which nothing has been graded."""
    return Laptop(tmp_path / "Tess", launcher=best_launcher)


@pytest.fixture(scope="session")
def work(toy):
    """Gives a right notebook, but for `changes`. Its proof is blank, so it scores 11 unmarked."""
    return lambda **changes: solved_bytes(toy[0], **{"zero_sum_proof": ""} | changes)


@pytest.fixture
def laptop(graded_class, tmp_path):
    return Laptop(shutil.copytree(graded_class, tmp_path / "laptop"))
