"""The path for macOS, with stand-ins for its one system call. Seatbelt itself is not tested."""

import json
import os
import re
import sys
from pathlib import Path

import pytest

from course_utils.engine.runner.child import PROGRAM
from course_utils.engine.runner.trial import grade_right_answer
from course_utils.engine.sandbox import seatbelt
from course_utils.engine.sandbox.launchers import UnconfinedLauncher, warming_up
from course_utils.engine.sandbox.trial_child import Attempt
from course_utils.engine.sandbox.ways import Way
from tests.support import ROOT, TOY, read_scores, solved_bytes, statml

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the stand-ins are for Linux")
# Every Python that a test starts runs this first. The stand-in is called as a C function.
STARTUP = """
import ctypes, itertools, os, types
from pathlib import Path
from course_utils.engine.sandbox import ways

ways.ways_of_this_system = lambda: [ways.Way.SEATBELT]

def confine_nothing(parameters, error):
    return 0

def refuse(parameters, error):
    error[0] = REFUSAL
    return -1

def confine_with_landlock(parameters, error):
    from course_utils.engine.sandbox import bpf, landlock, linux, seccomp
    named = lambda kind: [Path(path) for name, path in parameters.items() if name.startswith(kind)]
    isolation = landlock.Landlock([], [])
    isolation.before_imports()
    rules = (landlock._rules_for(path, set(named("HIDDEN"))) for path in named("READABLE"))
    isolation._rules = dict(itertools.chain(*rules))
    isolation.folder = parameters["SCRATCH"]
    linux.drop_capabilities()
    bpf.install(seccomp.refusals())
    isolation.restrict_this_child()
    return 0

REFUSAL = b"unbound variable"
TEXTS = ctypes.POINTER(ctypes.c_char_p)

@ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p, ctypes.c_uint64, TEXTS, TEXTS)
def entry_point(profile, flags, words, error):
    words = [os.fsdecode(word) for word in itertools.takewhile(bool, words)]
    return {stand_in}(dict(zip(words[::2], words[1::2], strict=True)), error)

load = ctypes.CDLL
library = types.SimpleNamespace(sandbox_init_with_parameters=entry_point)
ctypes.CDLL = lambda name, *a, **k: library if "libSystem" in str(name) else load(name, *a, **k)
"""


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    def install(name):
        (tmp_path / "startup").mkdir()
        (tmp_path / "startup" / "sitecustomize.py").write_text(STARTUP.format(stand_in=name))
        search_path = os.pathsep.join([str(tmp_path / "startup"), str(ROOT)])
        monkeypatch.setenv("PYTHONPATH", search_path)

    return install


@pytest.fixture
def grade(tmp_path, toy):
    (tmp_path / "ada.ipynb").write_bytes(solved_bytes(toy[1]))
    return lambda: statml("grade", "ada.ipynb", "--out", "results", "--course", TOY, cwd=tmp_path)


@on_linux
@pytest.mark.slow
def test_a_system_that_confines_nothing_ends_in_the_stop(stand_in, grade, tmp_path):
    stand_in("confine_nothing")
    run = grade()
    assert run.returncode == 1
    assert f"Seatbelt: a trial child could {', '.join(Attempt)}" in run.stderr
    assert "confined by" not in run.stdout
    assert not (tmp_path / "results").exists()


@on_linux
@pytest.mark.slow
def test_a_system_that_confines_grades_and_is_called_untried(
    stand_in, grade, tmp_path, under_landlock
):
    stand_in("confine_with_landlock")
    run = grade()
    assert run.returncode == 0, run.stderr
    assert "confined by macOS's Seatbelt" in run.stdout
    assert "has not been tried on a real Mac" in run.stdout
    assert read_scores(tmp_path / "results")[-1]["status"] == "correct"


@on_linux
@pytest.mark.slow
def test_a_profile_that_is_refused_is_reported_in_the_systems_words(stand_in):
    stand_in("refuse")
    with warming_up(PROGRAM, [], ways=[Way.SEATBELT], try_program=grade_right_answer) as ready:
        launcher = ready()
    assert isinstance(launcher, UnconfinedLauncher)
    assert "did not accept the profile: unbound variable" in launcher.failures[0][1]


def rules_of(profile):
    """Each rule, as nested lists. A bracket out of place is an error."""
    words = re.findall(r'"[^"]*"|[()]|[^\s()]+', re.sub(r"(?m)^;.*", "", profile))
    as_json = {"(": "[", ")": "],"}
    text = "".join(as_json.get(word) or json.dumps(word.strip('"')) + "," for word in words)
    return json.loads(f"[{text}]".replace(",]", "]"))


def test_the_profile_denies_by_default_and_opens_no_network_process_or_service(tmp_path):
    rules = rules_of(seatbelt.make_profile([tmp_path], [tmp_path / "course"], tmp_path)[0])
    assert rules[:2] == [["version", "1"], ["deny", "default"]]
    allowing = [rule[1:] for rule in rules if rule[0] == "allow"]
    operations = {part for rule in allowing for part in rule if isinstance(part, str)}
    others = {operation for operation in operations if not operation.startswith("file-")}
    assert others == {"process-info-pidinfo", "signal", "sysctl-read"}
    writable = [rule[-1] for rule in allowing if "file-write" in str(rule)]
    assert writable == [["literal", "/dev/null"], ["subpath", ["param", "SCRATCH"]]]


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names or links")
def test_a_path_stays_text_and_is_given_where_its_links_lead(tmp_path):
    real = tmp_path.resolve() / 'é")) (allow default) ;\n'
    real.mkdir()
    (link := tmp_path / "var").symlink_to(real)
    profile, parameters = seatbelt.make_profile([link], [link], link)
    assert profile == seatbelt.make_profile([tmp_path], [tmp_path], tmp_path)[0]
    assert parameters == dict.fromkeys(re.findall(r'\(param "(\w+)"\)', profile), real)


def test_only_private_folders_among_the_libraries_are_denied(tmp_path, monkeypatch):
    applied = []
    monkeypatch.setattr(seatbelt, "_apply", lambda profile, paths: applied.append(paths))
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr("tempfile.tempdir", None)
    among_libraries, above_them = Path(pytest.__file__).parent, Path(sys.prefix).parent
    seatbelt.confine_this_process([among_libraries, above_them], [])
    hidden = {path for name, path in applied[0].items() if name.startswith("HIDDEN")}
    assert among_libraries.resolve() in hidden
    assert above_them.resolve() not in hidden
