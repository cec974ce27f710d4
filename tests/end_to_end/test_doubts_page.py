"""The page of doubts, by keyboard in Chromium."""

import pytest
from playwright.sync_api import expect

from autograder.release.packing import zip_bytes
from tests.end_to_end.marking_tab import expect_all_saved, marking
from tests.settling import doubts, settle
from tests.support import add_settings

DEADLINE = '[deadline]\ndue = 2020-02-05T23:59:00\ntime_zone = "UTC"\npercent_per_day = 5'


@pytest.mark.slow
def test_a_ta_settles_every_doubt_by_keyboard(page, ta, work, toy_copy):
    add_settings(toy_copy, DEADLINE)
    copies = {"final.ipynb": work(), "old.ipynb": work(centre="def centre(x): return 1")}
    files = {f"s_LATE_{n}_{n}_a.ipynb": work() for n in (13, 14, 15)}
    files |= {"s_11_11_a.ipynb": work()[:-20], "s_12_12_a.zip": zip_bytes(copies)}
    roster = "id,track\n" + "".join(f"{number},short\n" for number in range(11, 16))
    ta.take_in(files, course=toy_copy, roster=roster)
    left = page.locator("#left-to-settle")
    page.clock.install()
    with marking(page, ta) as address:
        page.goto(address)
        expect(left).to_have_text("Left to settle: 5 of 5")
        page.keyboard.type("x")
        expect(page.locator("#error")).to_contain_text("does not settle")
        page.keyboard.press("Escape")
        page.keyboard.type("e9\n")
        expect(page.locator("#error")).to_contain_text("from 0 to 4")
        page.keyboard.type("e")
        page.keyboard.press("Backspace")
        # All of this is typed ahead: a score, the other copy, and 12 days for all who were late.
        page.locator("[data-question=centre]").fill("4")
        page.keyboard.type("\n1ae12\n")
        expect(page.locator("#all-settled")).to_be_visible()
        assert ta.canvas_grades() == {"11": 4, "12": 11, "13": 4.4, "14": 4.4, "15": 4.4}
        page.keyboard.type("u")
        expect(left).to_have_text("Left to settle: 3 of 5")
        expect_all_saved(page)
        settle(ta, "15")  # As another tab would.
        page.clock.fast_forward("00:02")
        expect(left).to_have_text("Left to settle: 2 of 5")
        page.keyboard.type("y")
        expect(left).to_have_text("Left to settle: 1 of 5")
        page.locator("#doubt-list button", has_text="✓ 15").click()
        expect(page.locator("#doubt-heading")).to_contain_text("15")
        expect(page.locator("#settlements")).to_contain_text("Accepted it as it stands")
        page.keyboard.type("m")
        expect(page.locator("#score")).to_be_visible()
    assert doubts(ta) == [("14", "lateness")]
