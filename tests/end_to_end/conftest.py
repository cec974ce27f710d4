import json
import os
import subprocess

import pytest

from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.release.dist import build
from tests.support import STATML, wait_until


@pytest.fixture(scope="session")
def shipped(tmp_path_factory):
    """The real course's dist/ folder, and its built problems."""
    out = tmp_path_factory.mktemp("dist")
    return out, build(read_course(SHIPPED_COURSE), out)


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
