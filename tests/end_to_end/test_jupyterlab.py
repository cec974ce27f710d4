"""A student's first minutes, in real JupyterLab in Chromium, started by `statml lab`."""

import re
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from autograder.course.settings.config import SHIPPED_COURSE
from tests.classroom import graded_rows
from tests.support import wait_until

PROBLEM = "p01_cost_sensitive_loss"
HEADER = "def conditional_risk(y_hat, p, c00, c01, c10, c11):\n    return "
WRONG = HEADER + "np.where(y_hat == 1, c10 * (1 - p), c01 * p)"
RIGHT = HEADER + "np.where(y_hat == 1, c10 * (1 - p) - c11 * p, c01 * p - c00 * (1 - p))"


@pytest.fixture
def lab(start_lab, tmp_path):
    """The address of a server for a course of one real problem, renamed as a student might."""
    course = tmp_path / "course"
    shutil.copytree(SHIPPED_COURSE / PROBLEM, course / PROBLEM)
    settings = (
        f'format = 1\ntitle = "One"\nseed = 1\n[problems]\n{PROBLEM} = {{ tracks = ["154"] }}'
    )
    (course / "course.toml").write_text(settings)
    address = start_lab("mine.ipynb", "--course", course, "--out", tmp_path / "work")
    next((tmp_path / "work").glob("01_*.ipynb")).rename(tmp_path / "work" / "mine.ipynb")
    return address


@pytest.mark.slow
def test_a_student_answers_is_diagnosed_passes_explores_and_is_graded(page, lab, tmp_path):
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    page.goto(lab)
    expect(page.get_by_text(re.compile(r"ipykernel\) \| Idle"))).to_be_visible()

    def run(text, typed=None):
        cell = page.locator(".jp-CodeCell", has=page.locator(".cm-content", has_text=text)).first
        cell.locator(".cm-content").click()
        if typed:
            page.keyboard.press("ControlOrMeta+a")
            page.keyboard.insert_text(typed)
        page.keyboard.press("ControlOrMeta+Enter")
        expect(cell.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"))
        return cell.locator(".jp-OutputArea")

    check = 'grader.check("conditional_risk")'
    run("course_utils.start")
    run("def conditional_risk")
    expect(run(check)).to_contain_text("Not attempted yet")
    expect(run("demos.risk_lines")).to_contain_text("Waiting for conditional_risk")

    hint = page.locator("details p", has_text="The prediction picks one row")
    expect(hint).to_be_hidden()
    page.locator("summary", has_text="Hint 2 of 3").first.click()
    expect(hint).to_be_visible()

    run("def conditional_risk", WRONG)
    expect(run(check)).to_contain_text("Likely cause: The rewards are left out.")
    run("def conditional_risk", RIGHT)
    expect(run(check)).to_contain_text("public tests passed")

    explorer = run("demos.risk_lines")
    expect(explorer).to_contain_text("They meet at p = 0.50")
    before = explorer.locator("img").screenshot()
    explorer.get_by_role("slider", name="cost of a missed 1").press("ArrowRight")
    expect(explorer).to_contain_text("They meet at p = 0.48")
    wait_until(lambda: explorer.locator("img").screenshot() != before)

    page.keyboard.press("ControlOrMeta+s")
    saved = tmp_path / "work" / "mine.ipynb"
    wait_until(lambda: "- c11 * p" in saved.read_text() and saved.read_text().endswith("}\n"))
    page.keyboard.press("Escape")
    for _ in range(2):
        page.keyboard.press("0")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(page.get_by_text(re.compile(r"ipykernel\) \| Idle"))).to_be_visible()
    page.reload()
    expect(page.get_by_text("model not found")).to_be_attached()
    expect(page.get_by_text("model not found")).to_be_hidden()
    expect(explorer).to_contain_text(re.compile("They meet at p = 0.48.*run the cells", re.S))
    expect(explorer.locator("img")).to_be_visible()

    rows = graded_rows(saved, tmp_path / "results", course=tmp_path / "course")
    assert [row["status"] for row in rows] == ["correct"] + ["blank"] * 6
    assert hosts - {None} == {"127.0.0.1"}
