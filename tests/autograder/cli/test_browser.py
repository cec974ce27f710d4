"""Which browser `statml mark` opens."""

from unittest.mock import patch

import pytest

from tests.support import only_on_linux, wait_until

pytestmark = only_on_linux


@pytest.fixture
def explorer(tmp_path, monkeypatch):
    """Stands in for the program of Windows, and writes down what it was asked to open."""
    program = tmp_path / "explorer.exe"
    program.write_text('#!/bin/sh\necho "$@" > "$0.opened"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("WSL_DISTRO_NAME", "Ubuntu")
    return program


def mark(laptop):
    """Gives the printed address, and the addresses that Python's own browser was given."""
    with (
        patch("socketserver.BaseServer.serve_forever"),
        patch("webbrowser.open") as linux_browser,
    ):
        run = laptop.run("mark", "--name", "Tess")
    assert run.exit_code == 0, run.output
    address = next(word for word in run.output.split() if word.startswith("http:"))
    return address, [call.args[0] for call in linux_browser.call_args_list]


def test_in_wsl_the_page_opens_in_windows(laptop, explorer):
    address, opened_in_linux = mark(laptop)
    record = explorer.with_name("explorer.exe.opened")
    wait_until(lambda: record.exists() and record.read_text())
    assert (record.read_text().strip(), opened_in_linux) == (address, [])


def test_the_page_is_served_though_wsl_may_start_no_windows_program(laptop, explorer):
    explorer.write_bytes(b"MZ")
    assert mark(laptop)[0].startswith("http://127.0.0.1:")


def test_elsewhere_it_opens_in_the_usual_browser(laptop, explorer, monkeypatch):
    monkeypatch.delenv("WSL_DISTRO_NAME")
    address, opened_in_linux = mark(laptop)
    assert opened_in_linux == [address]
