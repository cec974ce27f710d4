import json
import os
import subprocess
from dataclasses import replace

import nbformat
import pytest
from filelock import FileLock

from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.release.dist import audited_student_files, build
from tests.support import STATML, wait_until


@pytest.fixture(scope="session")
def shipped(run_folder):
    """The real course's dist/ folder, which one worker builds for all, and its built problems."""
    course, dist = read_course(SHIPPED_COURSE), run_folder / "dist"
    with FileLock(run_folder / "dist.lock"):
        if not dist.exists():
            return dist, build(course, dist)
    # A built problem holds its author's functions, so it cannot be passed between processes.
    _, problems = audited_student_files(course, lambda _: None)
    return dist, [with_executed_key(built, dist) for built in problems]


def with_executed_key(built, dist):
    key = nbformat.read(dist / "answer_key" / f"{built.problem.name}.ipynb", 4)
    return replace(built, key_notebook=key)


@pytest.fixture(scope="session")
def cost_problem(shipped):
    """The shortest of the real problems, built."""
    return next(built for built in shipped[1] if built.problem.name == "01_cost_sensitive_loss")


@pytest.fixture
def start_lab(page, tmp_path):
    """Runs `statml lab` with some arguments, and gives the address of a path in it."""
    runtime, config, servers = tmp_path / "runtime", tmp_path / "config", []
    tracker = config / "lab/user-settings/@jupyterlab/notebook-extension"
    tracker.mkdir(parents=True)
    (tracker / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    places = {"JUPYTER_RUNTIME_DIR": str(runtime), "JUPYTER_CONFIG_DIR": str(config)}
    options = ["--no-browser", "--ip=127.0.0.1", "--port=0", "--LabApp.news_url=None"]
    options += ["--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]

    def start(path, *arguments):
        command = [*STATML, "lab", *arguments, "--", *options]
        servers.append(subprocess.Popen(command, env=os.environ | places))
        wait_until(lambda: any(f.stat().st_size for f in runtime.glob("jpserver-*.json")))
        info = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
        return f"{info['url']}lab/tree/{path}?token={info['token']}"

    yield start
    for server in servers:
        server.terminate()
        server.wait()
