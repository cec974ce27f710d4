"""A student practises by keyboard, in real JupyterLab in Chromium, from the unzipped zip."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from autograder.course.settings.config import read_course
from autograder.release.dist import build
from tests.drills_to_practise import with_drills

IDLE = re.compile(r"ipykernel\) \| Idle")


@pytest.fixture
def address(start_lab, toy_copy, tmp_path, monkeypatch):
    """practice.zip has been unzipped into the homework's folder."""
    build(read_course(with_drills(toy_copy)).only(["1_spread"]), tmp_path / "dist")
    for home in ("HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(home, str(tmp_path / "home"))
    with zipfile.ZipFile(tmp_path / "dist" / "after_deadline" / "practice.zip") as archive:
        archive.extractall(tmp_path / "work")
    return start_lab("practice/practice.ipynb", "--course", toy_copy, "--out", tmp_path / "work")


@pytest.mark.slow
def test_a_student_practises_restarts_and_sits_a_mock_quiz(page, address):
    output, keyboard = page.locator(".jp-OutputArea"), page.keyboard
    box = page.get_by_role("textbox", name="Answer 1")

    def run_the_cell():
        expect(page.get_by_text(IDLE)).to_be_visible()
        page.locator(".jp-CodeCell .cm-content").focus()
        keyboard.press("ControlOrMeta+Enter")

    def tab_to(control, key="Tab"):
        expect(control).to_be_visible()
        for _ in range(30):
            if control.evaluate("control => control === document.activeElement"):
                break
            keyboard.press(key)
        expect(control).to_be_focused()

    def enter(text):
        expect(box).to_be_focused()
        keyboard.press("ControlOrMeta+a")
        keyboard.type(f"{text}\n")

    def total():
        values = re.search(r"of (\d+), (\d+) and (\d+)", output.inner_text()).groups()
        return sum(map(int, values))

    page.goto(address)
    run_the_cell()
    tab_to(page.get_by_role("combobox", name="Kind"))
    keyboard.press("ArrowDown")
    expect(page.get_by_role("combobox", name="Kind")).to_have_value("The mean of three values")
    expect(output.locator("p", has_text="Find the mean").locator("mjx-container")).to_be_visible()
    tab_to(box)
    enter("<b>3/")
    expect(output).to_contain_text("That has a sign that this answer does not use.")
    enter(total())
    expect(output).to_contain_text("Likely cause: Did not divide.")
    enter(f"{total()}/3")
    expect(output).to_contain_text("Right. Press Enter")
    keyboard.press("Enter")
    expect(output).to_contain_text("You missed this kind last time.")
    tab_to(page.get_by_role("button", name="Show the solution"))
    keyboard.type("dd\n")
    expect(output).to_contain_text("Add up the three values")

    page.locator(".jp-CodeCell .cm-content").focus()
    keyboard.press("Escape")
    expect(page.locator(".jp-CodeCell")).to_be_focused()
    keyboard.type("00")
    page.locator(".jp-Dialog .jp-mod-accept").press("Enter")
    expect(page.locator(".jp-Dialog")).to_have_count(0)
    run_the_cell()
    expect(page.get_by_role("combobox", name="Kind")).to_have_value("Whatever I need most")
    expect(output.locator("tbody tr").last.locator("td")).to_have_text(
        [re.compile("."), "0 of 3", "0", "1", "2"]
    )

    tab_to(page.get_by_role("button", name="Start a mock quiz"))
    keyboard.press("Enter")
    expect(output).to_contain_text("Question 1 of 3")
    enter(f"{total() / 3:.3f}")
    expect(page.get_by_role("img", name="The values 1, 2 and 30.")).to_be_visible()
    expect(page.get_by_role("combobox", name="Answer 1")).to_be_focused()
    keyboard.press("ArrowDown")
    keyboard.press("Enter")
    expect(output).to_contain_text("Question 3 of 3")
    expect(page.get_by_role("button", name="Save and go on")).to_be_focused()
    keyboard.press("Enter")
    expect(page.get_by_role("button", name="Finish the quiz")).to_be_focused()
    expect(output).not_to_contain_text("Right.")
    keyboard.press("Enter")
    expect(output).to_contain_text("Your score so far: 6 of 18")
    for number in (2, 3):
        expect(page.get_by_role("button", name="Next question")).to_be_focused()
        keyboard.press("Enter")
        expect(output).to_contain_text(f"Question {number} of 3:")
    expect(page.get_by_role("checkbox", name="My argument has step 1")).to_be_focused()
    keyboard.type(" \n")
    expect(output).to_contain_text("Your score: 12 of 18")
