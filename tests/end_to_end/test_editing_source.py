"""An author edits and runs a problem in real JupyterLab, started by `statml lab --source`."""

import re

import pytest
from playwright.sync_api import expect

from tests.classroom import command
from tests.support import wait_until


@pytest.fixture
def lab(start_lab, toy_copy):
    """The address of the folder of a new problem."""
    command("new", "trees", "--course", toy_copy)
    return start_lab("trees", "--source", "--course", toy_copy)


@pytest.mark.slow
def test_an_author_runs_the_source_changes_its_other_files_and_saves_an_edit(page, lab, toy_copy):
    script, reference = toy_copy / "trees" / "notebook.py", toy_copy / "trees" / "reference.py"
    original = script.read_text()

    def choose(text):
        page.locator(".lm-Menu-itemLabel").get_by_text(text, exact=True).click()

    def run_all():
        page.locator(".lm-MenuBar-itemLabel").get_by_text("Run", exact=True).click()
        choose("Run All Cells")

    page.goto(lab)
    page.locator(".jp-DirListing-item", has_text="notebook.py").click(button="right")
    choose("Open With")
    choose("Notebook")
    page.get_by_role("button", name="Select Kernel").click()
    expect(page.get_by_text(re.compile(r"ipykernel\) \| Idle"))).to_be_visible()
    run_all()
    cell = page.locator(".jp-CodeCell", has_text="demos.shrinkage")
    expect(cell.locator(".noUi-handle")).to_be_visible()

    figures = toy_copy / "trees" / "figures.py"
    figures.write_text(figures.read_text().replace("the mean squared error", "the edited error"))
    run_all()
    expect(cell).to_contain_text("the edited error")

    reference.write_text(reference.read_text().replace("return (1 - w)", "return 1 / 0 * (1 - w)"))
    run_all()
    expect(cell).to_contain_text("ZeroDivisionError")

    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.insert_text("  # Edited.")
    page.keyboard.press("ControlOrMeta+s")
    call = "\ndemos.shrinkage(shrink_trees)"
    wait_until(lambda: "Edited" in (text := script.read_text()) and "(1) Explains" in text)
    assert script.read_text() == original.replace(call, f"{call}  # Edited.")
