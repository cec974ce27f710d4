"""A TA's tab on the marking pages."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.classroom import PROOF, serving_in_a_thread


@contextmanager
def marking(page, laptop, serve=serving_in_a_thread):
    """Gives the address of a laptop's pages, and fails if any of their scripts throws."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.set_viewport_size({"width": 1280, "height": 720})
    with serve(laptop) as address:
        yield address
    assert errors == []


def open_proof(page, address, student):
    page.goto(f"{address}#notebook=1_spread&question={PROOF}&student={student}")
    expect_all_saved(page)


def expect_all_saved(page):
    expect(page.locator("#saved")).to_have_text("All saved")
