"""The project works away from its checkout."""

import shutil
import subprocess
import sys
import venv

import pytest

from autograder.build.packing import write_files
from tests.support import ROOT, read_scores, solved_bytes


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
def test_the_demo_runs_from_a_wheel_and_from_a_git_url(tmp_path, toy, confined):
    source, scripts = tmp_path / "source", tmp_path / "env" / "bin"
    for name in run("git", "ls-files", cwd=ROOT).splitlines():
        write_files(source, {name: (ROOT / name).read_bytes()})
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", "-c", "user.name=a", "-c", "user.email=a@b.test", "commit", "-m", "Copy", cwd=source)
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, cwd=source)
    venv.create(tmp_path / "env", with_pip=True)
    results = []
    for origin in (next(tmp_path.glob("*.whl")), f"git+{source.as_uri()}"):
        run(scripts / "pip", "uninstall", "--yes", "statml-course", cwd=tmp_path)
        run(scripts / "pip", "install", origin, cwd=tmp_path)
        assert "NOT confined" not in run(scripts / "statml", "demo", cwd=tmp_path)
        results.append(read_scores(tmp_path / "statml-demo" / "results"))
        shutil.rmtree(tmp_path / "statml-demo")
    assert results[0] == results[1]
    assert {row["status"] for row in results[0]} >= {"correct", "wrong", "timeout", "unreadable"}

    # Here the shipped course lies among the libraries, which student code can otherwise read.
    peek = "def {}(x):\n    open(np.__path__[0] + '/../{}').read()\n    return {}"
    answers = {
        "centre": peek.format("centre", "solutions/course.toml", "x - x.mean()"),
        "spread": peek.format("spread", "course_utils/plots.py", "min(x), max(x)"),
    }
    write_files(tmp_path, {"peek.ipynb": solved_bytes(toy[0], **answers)})
    course = toy[0].problem.folder.parent
    run(
        scripts / "statml", "grade", "peek.ipynb", "--out", "peek", "--course", course, cwd=tmp_path
    )
    assert [row["status"] for row in read_scores(tmp_path / "peek")[:2]] == ["error", "correct"]
