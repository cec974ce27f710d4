"""A TA's ordinary slips and side jobs on the marking pages, in Chromium at 1280×720."""

import re

import pytest
from playwright.sync_api import expect

from tests.classroom import PROOF
from tests.end_to_end.marking_tab import expect_all_saved, marking, open_proof
from tests.settling import settle

WIDEN = """picture => {
    const wide = Object.assign(document.createElement("canvas"), {width: 40, height: 20});
    picture.src = wide.toDataURL();
}"""


def slow_click(page, locator):
    """As a hand clicks: a save that the press sets off is back before the release."""
    locator.hover()
    page.mouse.down()
    page.wait_for_timeout(300)
    page.mouse.up()


@pytest.mark.slow
def test_no_click_and_no_typed_text_is_lost(page, laptop):
    settle(laptop, "12")  # Or the page would open on that doubt.
    score = page.locator("#score")
    with marking(page, laptop) as address:
        open_proof(page, address, "11")
        expect(page.locator("#prompt")).to_be_in_viewport()
        assert page.evaluate("document.fonts.load(\"1em 'Latin Modern Math'\").then(f => f.length)")
        page.keyboard.type("cOnly a comment.\n")
        expect_all_saved(page)
        assert laptop.proofs()["11"] == "is unmarked"
        page.keyboard.type("cSay why.")
        slow_click(page, page.locator("#rubric label").first)
        expect(score).to_have_text("2 of 3")
        expect(page.locator("#comments input:checked")).to_have_count(2)
        page.keyboard.type("a-0,5")
        slow_click(page, page.locator("#rubric label").last)
        expect(score).to_have_text("2.5 of 3")
        page.keyboard.type("a1")
        page.keyboard.press("Escape")
        expect(page.locator("#adjustment")).to_have_value("-0.5")
        page.keyboard.type("a-2")
        page.get_by_role("button", name="Discard").click()
        expect_all_saved(page)
        expect(page.locator("#adjustment")).to_have_value("-0.5")
        page.locator("#comments label", has_text="Say why.").click()
        expect_all_saved(page)
        assert laptop.comments("11") == ["Only a comment."]

        page.keyboard.type("a1/2")
        page.get_by_role("button", name="Next →").click()
        expect(page.locator("#error")).to_contain_text("Write a half as 0.5")
        page.keyboard.press("Escape")
        page.keyboard.type("o2")
        page.get_by_role("button", name="Next →").click()
        expect(page.locator("#answer")).to_contain_text("Bo")
        page.get_by_role("link", name="Not saved: “1/2” and 1 more").click()
        expect(page.get_by_role("button", name="Discard")).to_be_in_viewport(ratio=1)
        expect(page.locator("input.unsaved")).to_have_count(2)
        for _ in range(2):
            page.get_by_role("button", name="Discard").click()
        expect_all_saved(page)
        expect(page.locator("#adjustment")).to_have_value("-0.5")

        # A picture that is wider than it is tall stands in for a sideways photo.
        page.locator("#answer img").evaluate(WIDEN)
        page.keyboard.press("t")
        assert page.locator("#answer canvas").evaluate("c => [c.width, c.height]") == [20, 40]

        page.keyboard.type("o30\nA long reason.\n")
        expect(page.locator("#error")).to_contain_text("from 0 to 3")
        page.reload()
        expect(page.locator("#saved")).to_contain_text("Not saved")
        expect(page.locator("#answer")).to_contain_text("Ada")
        expect(page.locator("#override-reason")).to_have_value("A long reason.")
    assert laptop.proofs()["11"] == 2.5


@pytest.mark.slow
def test_the_rubric_changes_from_the_keyboard_after_asking_and_can_be_undone(page, laptop):
    laptop.mark("11", 1, 2)
    laptop.mark("12", 2)
    asked = []

    def refuse_only_the_first(dialog):
        asked.append(dialog.message)
        if len(asked) == 1:
            dialog.dismiss()
        else:
            dialog.accept()

    page.on("dialog", refuse_only_the_first)
    score = page.locator("#score")
    with marking(page, laptop) as address:
        open_proof(page, address, "11")
        page.keyboard.press("r")
        expect(page.get_by_label("Text", exact=True).first).to_be_focused()
        page.keyboard.press("Tab")
        with page.expect_event("dialog"):
            page.keyboard.type("1\n")
        expect(page.locator("#saved")).to_contain_text("Not saved")
        expect(score).to_have_text("3 of 3")
        page.keyboard.press("Enter")
        expect(score).to_have_text("2 of 3")
        page.get_by_role("button", name="Undo").press("Enter")
        expect(score).to_have_text("3 of 3")
        page.locator("#new-text").focus()
        page.keyboard.type("A sign is lost.\n-1\n")
        expect(page.locator("#progress")).to_contain_text("0 of 2 marked")
        page.get_by_label("Note to markers").last.fill("$x$ only once")
        page.keyboard.press("Enter")
        expect(page.locator("#rubric .faint").last).to_contain_text("only once")
        page.get_by_label("Move up").last.press("Enter")
        expect(page.locator("#rubric li").nth(1)).to_contain_text("A sign is lost.")
        page.keyboard.press("Escape")
        page.keyboard.type("2nf")
        expect(page.locator("#progress")).to_contain_text("2 of 2 marked")
    assert len(asked) == 4
    assert "changes 1 mark (0 up, 1 down)" in asked[0]
    assert "sends 2 marked answers" in asked[3]
    assert laptop.proofs() == {"11": 2, "12": 3, "13": 0}


@pytest.mark.slow
def test_an_open_tab_catches_up_and_shows_what_changed(page, ta, work):
    def hand_in(first, number):
        files = {f"s_{n}_{n}_a.ipynb": work(zero_sum_proof=f"Proof {n}") for n in (12, 13)}
        ta.take_in(files | {f"s_11_{number}_a.ipynb": work(zero_sum_proof=first)})

    hand_in("The first try.", 1)
    ta.decide("override", "11", score=1, reason="Half of it")
    with marking(page, ta) as address:
        open_proof(page, address, "12")
        ta.mark("13", 1)
        hand_in("The second try.", 99)
        page.keyboard.type("fn")
        expect(page.locator("#issue")).to_contain_text(
            re.compile(r"Tess, \d+ .*1 of 3: Half of it")
        )
        expect(page.locator("#answer")).to_contain_text("The second try.")
        expect(page.locator("#earlier")).to_contain_text("The first try.")
        expect(page.locator("#earlier")).to_be_visible()
        page.keyboard.type("fy")
        expect(page.locator("#progress")).to_contain_text("3 of 3 marked")
        expect_all_saved(page)
    assert ta.proofs() == {"11": 3, "12": 3, "13": 2}


@pytest.mark.slow
def test_a_regrade_request_and_the_overview(page, ta, work):
    helper = "def slip(x):\n    return x.max()\ndef spread(x):\n    return slip(x), slip(x)"
    ta.take_in({f"{n}/a.ipynb": work(zero_sum_proof=n, spread=helper) for n in ("ada", "bo")})
    omar = ta.copy()
    omar.mark("ada", 2)
    omar.mark("ada", 1)
    ta.mark("bo", 1, 2)
    ta.run("merge", omar.results)
    with marking(page, ta) as address:
        open_proof(page, address, "ada")
        page.locator("#question").select_option(label="centre (code)")
        expect(page).to_have_url(re.compile("question=centre&student=ada"))
        page.keyboard.press("d")
        expect(page.locator("#code")).to_contain_text("def slip(x)")
        page.keyboard.press("v")
        expect(page.locator("#total")).to_contain_text("Track short: 9 of 14")
        expect(page.locator("[data-name=centre] summary")).to_be_focused()
        page.keyboard.type("jjjj\n")
        expect(page.locator(f"[data-name={PROOF}] ol")).to_contain_text(
            re.compile("Omar.*1 of 3.*2 of 3", re.S)
        )
        page.keyboard.press("m")
        expect(page.locator("#score")).to_have_text("2 of 3")
        page.keyboard.press("v")
        expect(page.locator(f"[data-name={PROOF}] summary")).to_be_focused()
        page.keyboard.type("/B\n")
        expect(page.locator("h1")).to_have_text("bo")
        expect(page.locator(f"[data-name={PROOF}] summary")).to_be_focused()
        page.keyboard.press("p")
        expect(page.locator(".comparison")).to_contain_text(re.compile(r"Mean, out of 3\s*2\s*3"))
        # The table shows before the script that takes the keys has run.
        expect(page.locator("main")).to_be_focused()
        page.keyboard.type("jt")
        expect(page.get_by_role("button", name="Give back")).to_be_visible()
    omar.run("merge", ta.results)
    takers = {question["id"]: question["takenBy"] for question in omar.ask("overview")["questions"]}
    assert takers[PROOF] == ["Tess"]
