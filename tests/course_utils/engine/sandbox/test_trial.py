"""The trial passes a sound way to confine, and fails one that lacks any single protection."""

import os

import pytest

from course_utils.engine.runner.child import PROGRAM
from course_utils.engine.runner.trial import grade_right_answer
from course_utils.engine.sandbox.launchers import UnconfinedLauncher, warming_up
from course_utils.engine.sandbox.trial import attempts_that_succeed
from course_utils.engine.sandbox.trial_child import Attempt
from course_utils.engine.sandbox.ways import Way

# The warm parent loads this in place of the real program, so a flaw reaches every child.
FLAWED_PROGRAM = """
from pathlib import Path
from course_utils.engine.runner.child import agent
from course_utils.engine.sandbox import bpf, landlock, namespaces
from course_utils.engine.sandbox.system_calls import NUMBERS

TEMPORARY = Path({temporary!r})

def allow_calls(*names):
    install = bpf.install
    allowed = [step for name in names for step in bpf.when_called(name, bpf.ALLOW)]
    bpf.install = lambda steps: install(allowed + steps)

def allow_reading(isolation):
    paths = isolation.readable_paths
    isolation.readable_paths = lambda libraries: [*paths(libraries), TEMPORARY]

def allow_writing():
    rules_for = landlock._rules_for
    write_and_make_files = 1 << 1 | 1 << 8
    extra = (str(TEMPORARY), write_and_make_files)
    landlock._rules_for = lambda *arguments: [*rules_for(*arguments), extra]

def allow_sockets():
    NUMBERS["connect"] = (42, 203)
    allow_calls("socket", "connect")

def share_the_network():
    namespaces._NEW_NETWORK = 0
    allow_calls("socket")

def load(preload):
    {flaw}
    return agent.load(preload=False)
"""


@pytest.fixture
def flawed(tmp_path, monkeypatch):
    """Gives the launcher that is chosen from some ways, when the sandbox has a flaw."""
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    def choose(flaw, ways):
        source = FLAWED_PROGRAM.format(temporary=str(temporary), flaw=flaw)
        (tmp_path / "flawed.py").write_text(source)
        with warming_up("flawed", [], ways=ways, try_program=grade_right_answer) as ready:
            # Only now, so that the trial's folder is in it and the warm parent's is not.
            monkeypatch.setattr("tempfile.tempdir", str(temporary))
            return ready()

    return choose


@pytest.fixture
def namespaces(confined, unavailable):
    if confined.way is not Way.NAMESPACES:
        unavailable("this system allows no user namespaces")


@pytest.mark.parametrize(
    "way", ["confined", pytest.param("under_landlock", marks=pytest.mark.slow)]
)
def test_a_sound_way_passes(request, way):
    launcher = request.getfixturevalue(way)
    assert attempts_that_succeed(launcher) == []
    grade_right_answer(launcher)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no way to confine, and so no trial")
def test_an_unconfined_child_succeeds_in_every_attempt():
    assert attempts_that_succeed(UnconfinedLauncher(PROGRAM)) == list(Attempt)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("way", "flaw", "attempt"),
    [
        (Way.LANDLOCK, "allow_reading(landlock)", Attempt.READ),
        (Way.LANDLOCK, "allow_writing()", Attempt.WRITE),
        (Way.LANDLOCK, "allow_sockets()", Attempt.CONNECT),
        (Way.LANDLOCK, "allow_calls('clone')", Attempt.START_PROCESS),
        (Way.NAMESPACES, "share_the_network()", Attempt.CONNECT),
        (Way.NAMESPACES, "allow_calls('clone')", Attempt.START_PROCESS),
    ],
)
def test_a_way_that_lacks_one_protection_fails(
    flawed, namespaces, under_landlock, way, flaw, attempt
):
    launcher = flawed(flaw, [way])
    assert isinstance(launcher, UnconfinedLauncher)
    assert launcher.failures == ((way, f"a trial child could {attempt}"),)


@pytest.mark.slow
def test_a_way_that_fails_a_right_answer_is_not_used(flawed, under_landlock):
    no_libraries = "landlock.readable_paths = lambda libraries: []"
    launcher = flawed(no_libraries, [Way.LANDLOCK])
    ((_, cause),) = launcher.failures
    assert "a right answer did not get its marks" in cause


@pytest.mark.slow
def test_when_namespaces_fail_the_trial_landlock_is_tried(flawed, namespaces, under_landlock):
    assert flawed("allow_reading(namespaces)", None).way is Way.LANDLOCK
