"""A TA marks from the keyboard in Chromium, is killed, and finds the marks in the export."""

import re
import shutil

from playwright.sync_api import expect

from tests.classroom import PROOF, Laptop, serving
from tests.settling import settle
from tests.support import add_settings


def test_marks_typed_ahead_survive_a_kill_and_reach_canvas(page, laptop):
    settle(laptop, "12")  # His proof shows pictures that are not in his notebook.
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    answer = page.locator("#answer")
    with serving(laptop) as address:
        page.goto(address)
        expect(page.locator("#progress")).to_contain_text("0 of 2 marked")
        expect(page.locator("#model")).to_contain_text("nothing is left over")
        if "Ada" not in answer.inner_text():
            page.keyboard.press("ArrowRight")
        expect(answer).to_contain_text("Continued.")
        expect(answer.locator("math")).to_be_visible()
        assert answer.locator("img").evaluate("async i => (await i.decode(), i.naturalWidth)") == 1

        # No waiting between keys: both items, one off again, a comment, and on to the next.
        page.keyboard.type("122cSay why.\nn2cSay why.\n")
        expect(page.locator("#progress")).to_contain_text("2 of 2 marked")
        expect(answer).to_contain_text("<script>")
        expect(page.locator("#comments input:checked")).to_have_count(1)
        expect(page.locator("#student")).to_contain_text("Ek, Bo")
        page.keyboard.press("h")
        expect(page.locator("#student")).not_to_contain_text("Ek, Bo")
        page.keyboard.press("h")

        page.keyboard.type("a99\n")
        expect(page.locator("#error")).to_contain_text("from -3 to 3")
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Escape")
        expect(page.locator("#saved")).to_contain_text("Not saved: “99”")
        expect(answer).to_contain_text("<script>")

        page.keyboard.type("a-0,5\n")
        expect(page.locator("#score")).to_have_text("0.5 of 3")

        page.locator("#question").select_option(label="centre (code)")
        page.locator("#student").select_option(label="=Ek, Bo (12): partial, 3")
        expect(page.locator("#grader")).to_contain_text("One value is not handled")
        page.keyboard.type("o4")
        page.keyboard.press("Tab")
        page.keyboard.type("Our prompt was unclear.\n")
        expect(page.locator("#score")).to_have_text("4 of 4 (overridden)")
        expect(page.locator("#saved")).to_have_text("All saved")
    assert page.evaluate("window.ran") is None
    assert [url for url in requests if not url.startswith((address, "data:"))] == []

    page.keyboard.press("ArrowLeft")
    expect(page.locator("#error")).to_contain_text("The server is not running")
    assert laptop.run("export", "--to", "canvas", "--out-of", 126).exit_code == 0
    grades = {row[1]: row[5] for row in laptop.table("canvas.csv")}
    assert (grades["11"], grades["12"]) == (f"{17 / 18 * 126:.2f}", f"{11.5 / 14 * 126:.2f}")
    assert [row[6] for row in laptop.table("scores.csv") if row[5] == "marked"] == ["Say why."] * 2


def test_a_conflict_is_settled_on_the_page(page, laptop, tmp_path):
    laptop.mark("12", 1)
    other = Laptop(shutil.copytree(laptop.folder, tmp_path / "other"), "Omar")
    laptop.mark("11", 2, comments=["Mine."])
    other.mark("11", 1, 2, comments=["His."])
    laptop.run("merge", other.results)
    with serving(laptop) as address:
        page.goto(f"{address}#notebook=1_spread&question={PROOF}")
        expect(page.locator("#conflicts")).to_contain_text(re.compile(r"Tess, \d+ .*1 of 3"))
        expect(page.locator("#conflicts .differs")).to_have_text([re.compile("Splits the sum")])
        page.get_by_role("button", name="Keep: Omar").click()
        expect(page.locator("#score")).to_have_text("3 of 3")
        expect(page.locator("#comments input:checked")).to_have_count(2)
    assert laptop.proofs()["11"] == 3


def test_a_ta_skims_many_answers_on_a_page_and_withdraws_credit(page, ta, work, toy_copy):
    add_settings(toy_copy, "[marking]\nby_hand = 0")
    text = "Student {} splits the sum in two, and finds that both of its parts are equal."
    files = {f"s_{n}_{n}_a.ipynb": work(zero_sum_proof=text.format(n)) for n in range(11, 15)}
    ta.take_in(files | {"s_15_15_a.ipynb": work(zero_sum_proof="No idea.")}, course=toy_copy)
    with serving(ta) as address:
        page.goto(address)
        expect(page.locator("#issue")).to_contain_text("very short")
        page.keyboard.press("g")
        expect(page.locator("#score")).to_have_text("3 of 3")
        expect(page.locator("#saved")).to_have_text("All saved")
        page.get_by_text("Skim the completion credit").click()
        expect(page.locator("article")).to_have_count(5)
        page.locator("article", has_text="Student 12").locator(".text").click()
        page.keyboard.press("x")
        expect(page.locator(".without-credit")).to_contain_text("Student 12")

        # Another tab changes an answer. Skim catches up, and its next action is no conflict.
        ta.decide("credit", "13", given=False)
        card = page.locator("article", has_text="Student 13")
        expect(card.locator("span").first).to_have_text("No credit")
        card.get_by_role("button", name="Credit", exact=True).click()
        expect(card).to_contain_text("Has the credit")

        card.get_by_role("link").click()
        expect(page.locator("#answer")).to_contain_text("Student 13")
        expect(page.locator("#saved")).to_have_text("All saved")
        page.keyboard.type("a\n11a-1\n")
        # The first tick alone also shows 2 of 3, so wait for the last key.
        expect(page.locator("#saved")).to_have_text("All saved")
        expect(page.locator("#score")).to_have_text("2 of 3")
    assert ta.proofs() == {"11": 3, "12": 0, "13": 2, "14": 3, "15": 3}


def test_a_student_is_found_by_part_of_a_name_or_id(page, laptop):
    with serving(laptop) as address:
        page.goto(f"{address}student?id=11")
        found = page.locator("#found")
        for typed, shown in (("zz", "Nobody"), ("11", "Ada"), ("bo EK", "Ek, Bo")):
            page.keyboard.press("Escape")
            page.keyboard.type(f"/{typed}")
            expect(found).to_contain_text(shown)
        page.keyboard.press("Enter")
        expect(page.locator("#student")).to_have_value("12")
