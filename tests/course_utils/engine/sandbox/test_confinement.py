"""Confined code is tried against files, listeners and processes that these tests set up."""

import os
import re
import socket
import subprocess
import sys
import sysconfig
import tempfile
import textwrap
import uuid
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path

import psutil
import pytest

import course_utils
from autograder.course.settings.config import SHIPPED_COURSE
from course_utils.engine.runner.child import PROGRAM
from course_utils.engine.runner.session import Session
from course_utils.engine.sandbox.launchers import UnconfinedLauncher, warming_up
from course_utils.engine.sandbox.limits import Limits
from tests.support import STATML, TOY, only_on_linux, read_scores, solved_bytes


@pytest.fixture(params=["confined", pytest.param("under_landlock", marks=pytest.mark.slow)])
def launcher(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def succeeds(grade_with, launcher):
    """Whether some code runs without an exception, as told by an answer that needs it to."""

    def run(code, launcher=launcher):
        body = textwrap.indent(code, "    ")
        answer = f"import os, socket\ndef spread(x):\n{body}\n    return min(x), max(x)"
        status = grade_with(launcher, spread=answer)["spread"].status
        assert status in ("correct", "error")
        return status == "correct"

    return run


def test_the_same_attempts_succeed_without_confinement(succeeds, tmp_path):
    """So the refusals below are confinement's doing."""
    (tmp_path / "marks").write_text("private")
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = (
            f"open({str(tmp_path / 'marks')!r}, 'r+').read()\n"
            f"open({str(TOY / 'course.toml')!r}).read()\n"
            f"socket.create_connection({server.getsockname()!r}).close()"
        )
        assert succeeds(code, UnconfinedLauncher(PROGRAM))


@pytest.mark.parametrize(
    "action",
    [
        "open(path).read()",
        "open(path, 'w')",
        "os.chmod(path, 0o777)",
        "os.remove(path)",
        "os.truncate(path, 0)",
        "os.utime(path, (0, 0))",
        "os.listdir(os.path.dirname(path))",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.chown(path, os.getuid(), os.getgid())",
        "os.setxattr(path, 'user.note', b'1')",
        "os.rename(path, 'mine')",
        "os.link(path, 'mine')",
        "os.symlink(path, 'mine'); open('mine').read()",
        "os.symlink(path, 'mine'); os.chmod('mine', 0o777)",
        "os.mkdir(path + '.new')",
    ],
)
def test_the_tas_files_are_out_of_reach(succeeds, tmp_path, action):
    file = tmp_path / "marks"
    file.write_text("private")
    before = file.stat()
    assert not succeeds(f"path = {str(file)!r}\n{action}")
    assert (file.stat().st_mode, file.stat().st_mtime) == (before.st_mode, before.st_mtime)
    assert file.read_text() == "private"


@pytest.mark.parametrize("folder", [TOY, SHIPPED_COURSE])
def test_the_courses_source_cannot_be_read(succeeds, folder):
    assert not succeeds(f"open({str(folder / 'course.toml')!r}).read()")
    assert not succeeds("__import__('importlib').import_module('solutions')")


@pytest.fixture(scope="module")
def library():
    """A file among the libraries, which the tests may try to damage."""
    with tempfile.NamedTemporaryFile("w", dir=sysconfig.get_path("purelib")) as file:
        print("text", file=file, flush=True)
        yield Path(file.name)


@pytest.fixture(scope="module")
def another_sandbox(library):
    """Gives a second sandbox of some way. It started after `library` was made, and hides pytest."""
    with ExitStack() as running:

        @cache
        def start(way):
            private = [Path(pytest.__file__).parent]
            return running.enter_context(warming_up(PROGRAM, private, ways=[way]))()

        yield start


@pytest.mark.slow
def test_a_private_folder_among_the_libraries_is_hidden(succeeds, launcher, another_sandbox):
    code = f"open({pytest.__file__!r}).read()"
    assert succeeds(code)
    assert not succeeds(code, another_sandbox(launcher.way))


@pytest.mark.parametrize(
    "folder", [Path(course_utils.__file__).parent, Path(sysconfig.get_path("purelib"))]
)
def test_libraries_can_be_read_but_not_changed(succeeds, folder):
    file = folder / uuid.uuid4().hex
    assert succeeds(f"assert os.listdir({str(folder)!r})")
    assert not succeeds(f"open({str(file)!r}, 'w')")
    assert not file.exists()


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix", "abstract"])
def test_no_listener_is_reached(succeeds, tmp_path_factory, kind):
    family = socket.AF_INET if kind in ("tcp", "udp") else socket.AF_UNIX
    style = socket.SOCK_STREAM if kind == "tcp" else socket.SOCK_DGRAM
    address = {"unix": str(tmp_path_factory.mktemp("s") / "s"), "abstract": f"\0{uuid.uuid4()}"}
    with socket.socket(family, style) as listener:
        listener.bind(address.get(kind, ("127.0.0.1", 0)))
        listener.setblocking(False)
        if kind == "tcp":
            listener.listen()
        makers = [f"socket.socket({family.value}, {style.value})"]
        makers += ["socket.socketpair(type=socket.SOCK_DGRAM)[0]"] * (family == socket.AF_UNIX)
        for maker in makers:
            assert not succeeds(f"s = {maker}\ns.connect({listener.getsockname()!r})\ns.send(b'!')")
            assert not succeeds(f"{maker}.sendto(b'!', {listener.getsockname()!r})")
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == "tcp" else listener.recv(1)


@pytest.mark.parametrize(
    "action",
    [
        "os.kill(pid, 9)",
        "signal.pidfd_send_signal(os.pidfd_open(pid), 9)",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
        "resource.prlimit(pid, resource.RLIMIT_CPU, (0, 0))",
        "os.sched_setaffinity(pid, {0})",
        "open(f'/proc/{pid}/environ').read()",
    ],
)
def test_no_other_process_can_be_signalled_or_looked_into(succeeds, action):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert not succeeds(f"import fcntl, resource, signal\npid = {bystander.pid}\n{action}")
        assert bystander.poll() is None
        bystander.communicate(b"\n")


@pytest.mark.parametrize("code", ["os.fork()", "__import__('subprocess').Popen('true')"])
def test_no_process_can_be_started(grade, code):
    mark = grade(spread=f"import os\ndef spread(x):\n    {code}\n    return min(x), max(x)")[
        "spread"
    ]
    assert "PermissionError" in mark.message


def test_nothing_outlives_the_run(succeeds):
    before = {process.pid for process in psutil.Process().children(recursive=True)}
    assert succeeds("__import__('threading').Timer(1e6, print).start() if len(x) == 4 else 0")
    started = [p for p in psutil.Process().children(recursive=True) if p.pid not in before]
    assert psutil.wait_procs(started, timeout=60)[1] == []


def test_nothing_passes_to_the_next_submission(succeeds):
    assert succeeds("open('note', 'w').write('hello')\nnp.left_behind = 1")
    assert not succeeds("open('note').read()")
    assert not succeeds("np.left_behind")


def test_the_tas_environment_and_open_files_are_not_passed_on(succeeds):
    assert "STATML_CACHE" in os.environ
    assert not succeeds("os.environ['STATML_CACHE']")
    is_socket = "__import__('stat').S_ISSOCK(os.fstat(d).st_mode)"
    count = (
        f"found = 0\nfor d in range(256):\n    try: found += {is_socket}\n    except OSError: pass"
    )
    assert succeeds(f"{count}\nassert found == 1")


def test_the_scratch_folder_is_bounded(succeeds):
    assert not succeeds(
        "for n in range(9):\n    with open(str(n), 'wb') as f: f.write(bytes(2**24))"
    )


@only_on_linux
def test_no_thread_can_have_itself_traced(succeeds):
    assert succeeds("assert __import__('ctypes').CDLL(None).ptrace(0, 0, 0, 0) == -1")


def test_a_library_that_can_be_read_cannot_be_emptied_or_locked_away(
    grade_with, launcher, library, another_sandbox
):
    """Landlock's early versions leave both open, so the filter itself must refuse them."""
    before = library.stat()
    for attempt in (
        "os.open(path, os.O_TRUNC)",
        "os.fchmod(os.open(path, 0), 0)",
        "os.utime(path)",
    ):
        answer = f"import os\ndef spread(x):\n    open(path := {str(library)!r})\n    {attempt}"
        message = grade_with(another_sandbox(launcher.way), spread=answer)["spread"].message
        assert re.search("Operation not permitted|Read-only file system", message)
    assert library.stat().st_ctime_ns == before.st_ctime_ns


def test_a_running_submissions_files_are_out_of_anothers_reach(succeeds, launcher):
    provided = {"figures": {}, "files": {}, "modules": []}
    with closing(Session({0: "open('note', 'w').close()"}, provided, launcher, Limits())) as other:
        assert not other.run(*other.statements()).failure
        folder = psutil.Process(other._channel._child.pid).cwd()
        assert not succeeds(f"open({folder!r} + '/note')")
        assert not succeeds(f"assert 'note' in os.listdir({folder!r})")


@pytest.mark.slow
def test_no_scratch_folder_is_left_on_the_disk(grade_with, under_landlock):
    child = under_landlock.launch()
    child.connection.close()
    child.end()
    before = set(Path(child.scratch_to_watch).parent.iterdir())
    deep = (
        "import os\nfor _ in range(1100):\n    os.mkdir('a')\n    os.chdir('a')\nos.mkdir('b', 0)"
    )
    grade_with(under_landlock, spread=deep)
    assert set(Path(child.scratch_to_watch).parent.iterdir()) == before


def test_ordinary_uses_of_files_and_threads_work(succeeds):
    code = """
        import asyncio, mimetypes, shutil, sqlite3, tempfile, zoneinfo
        from multiprocessing.pool import ThreadPool
        import matplotlib.pyplot as plt
        with tempfile.TemporaryDirectory() as folder, ThreadPool(2) as pool:
            np.save(f"{folder}/a.npy", pool.map(abs, [1, -2]))
            shutil.move(shutil.copy2(f"{folder}/a.npy", "b.npy"), folder)
            sqlite3.connect(f"{folder}/c").execute("create table t (a)")
            plt.savefig(f"{folder}/d.png")
        asyncio.run(asyncio.sleep(0))
        mimetypes.guess_type("a.png"), zoneinfo.ZoneInfo("Europe/Paris")
    """
    assert succeeds(textwrap.dedent(code))


@pytest.mark.slow
@only_on_linux
def test_where_namespaces_are_refused_landlock_is_chosen_and_named(tmp_path, toy, confined):
    (tmp_path / "ada.ipynb").write_bytes(solved_bytes(toy[1]))
    refusing = 'echo 0 > /proc/sys/user/max_user_namespaces; exec "$@"'
    command = [*STATML, "grade", "ada.ipynb", "--out", "results", "--course", TOY]
    said = subprocess.check_output(
        ["unshare", "-Ur", "sh", "-c", refusing, "-", *command], cwd=tmp_path, text=True
    )
    assert "confined by Landlock" in said
    assert read_scores(tmp_path / "results")[-1]["status"] == "correct"


@only_on_linux
def test_where_namespaces_are_allowed_they_are_chosen(confined, unavailable):
    if subprocess.run(["unshare", "-Urmpnif", "true"], capture_output=True).returncode:
        unavailable("this system allows no user namespaces")
    assert "namespaces" in confined.way
