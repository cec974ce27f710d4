"""A TA marks from the keyboard in Chromium, is killed, and finds the marks in the export."""

import re
import shutil
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from autograder.marking.server import make_marking_server
from tests.classroom import PIXEL, Laptop, serving
from tests.end_to_end.marking_tab import expect_all_saved, marking, open_proof
from tests.settling import settle
from tests.support import add_settings, wait_until


@contextmanager
def serving_again(laptop):
    """The server that a second `statml mark` would start, in this process."""
    server = make_marking_server(laptop.results, "new-token", laptop.ta, port=0, track="")
    threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/new-token/"
    finally:
        server.shutdown()


@pytest.mark.slow
def test_marks_typed_ahead_survive_a_kill_and_reach_canvas(page, laptop):
    settle(laptop, "12")  # His proof shows pictures that are not in his notebook.
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    answer = page.locator("#answer")
    with marking(page, laptop, serving) as address:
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
        page.keyboard.press("]")
        expect(answer).to_contain_text("<script>")
        expect_all_saved(page)
        # The CSV files follow by themselves: Ada has 11 from the grader and 2 for her proof.
        wait_until(lambda: laptop.table("totals.csv")[1][3] == "13")
    assert page.evaluate("window.ran") is None
    assert [url for url in requests if not url.startswith((address, "data:"))] == []

    # Not the next answer, which the page may have fetched ahead.
    page.locator("#question").select_option(label="centre (code)")
    expect(page.locator("#error")).to_contain_text("The server is not running")
    page.locator("#question").blur()
    page.keyboard.press("Escape")
    page.keyboard.type("cTyped while it was down.\n")
    expect(page.locator("#error")).to_contain_text("The server is not running")
    expect(page.locator("#comment")).to_have_value("Typed while it was down.")
    with marking(page, laptop, serving_again) as new_address:
        page.reload()
        expect(page.locator("body")).to_contain_text("prints a new one")
        page.goto(new_address)
        expect(page.locator("#comment")).to_have_value("Typed while it was down.")

    assert laptop.run("export", "--to", "canvas", "--out-of", 126).exit_code == 0
    grades = {row[1]: row[5] for row in laptop.table("canvas.csv")}
    assert (grades["11"], grades["12"]) == (f"{17 / 18 * 126:.2f}", f"{11.5 / 14 * 126:.2f}")
    assert [row[6] for row in laptop.table("scores.csv") if row[5] == "marked"] == ["Say why."] * 2


def test_a_conflict_is_settled_on_the_page(page, laptop, tmp_path):
    laptop.mark("12", 1)
    other = Laptop(shutil.copytree(laptop.folder, tmp_path / "other"), "Omar")
    laptop.mark("11", 2, comments=["Mine."])
    other.mark("11", 1, 2, comments=["His."])
    laptop.change_rubric("wording", 2, "Her words.")
    other.change_rubric("wording", 2, "His words.")
    laptop.run("merge", other.results)
    page.on("dialog", lambda dialog: dialog.accept())
    with marking(page, laptop) as address:
        open_proof(page, address, "11")
        expect(page.locator("#conflicts")).to_contain_text(re.compile(r"Tess, \d+ .*1 of 3"))
        expect(page.locator("#conflicts .differs")).to_have_text([re.compile("Splits the sum")])
        page.locator("#rubric-disputes").get_by_role("button", name="Keep: Tess").click()
        expect(page.locator("#rubric-disputes")).to_be_empty()
        expect(page.locator("#rubric")).to_contain_text("Her words.")
        page.get_by_role("button", name="Keep: Omar").click()
        expect(page.locator("#score")).to_have_text("3 of 3")
        expect(page.locator("#comments input:checked")).to_have_count(2)
    assert laptop.proofs()["11"] == 3


@pytest.mark.slow
def test_a_ta_skims_many_answers_on_a_page_and_withdraws_credit(page, ta, work, toy_copy):
    add_settings(toy_copy, "[marking]\nby_hand = 0")
    text = "Student {} splits the sum in two, and finds that both of its parts are equal."
    files = {f"s_{n}_{n}_a.ipynb": work(zero_sum_proof=text.format(n)) for n in range(11, 15)}
    ta.take_in(files | {"s_15_15_a.ipynb": work(zero_sum_proof="No idea.")}, course=toy_copy)
    with marking(page, ta) as address:
        page.goto(address)
        expect(page.locator("#issue")).to_contain_text("could not do it")
        page.keyboard.press("g")
        expect(page.locator("#score")).to_have_text("3 of 3")
        expect_all_saved(page)
        page.get_by_text("Skim the completion credit").click()
        expect(page.locator("article")).to_have_count(5)
        page.locator("article", has_text="Student 12").locator(".text").click()
        page.keyboard.press("x")
        expect(page.locator(".without-credit")).to_contain_text("Student 12")

        # Another tab changes an answer. Skim catches up, and its next action is no conflict.
        ta.decide("credit", "13", given=False)
        page.evaluate("window.dispatchEvent(new Event('focus'))")
        card = page.locator("article", has_text="Student 13")
        expect(card.locator("span").first).to_have_text("No credit")
        card.get_by_role("button", name="Credit", exact=True).click()
        expect(card).to_contain_text("Has the credit")

        card.get_by_role("link").click()
        expect(page.locator("#answer")).to_contain_text("Student 13")
        expect_all_saved(page)
        page.keyboard.type("a\n11a-1\n")
        # The first tick alone also shows 2 of 3, so wait for the last key.
        expect_all_saved(page)
        expect(page.locator("#score")).to_have_text("2 of 3")
    assert ta.proofs() == {"11": 3, "12": 0, "13": 2, "14": 3, "15": 3}


def test_a_student_is_found_by_part_of_a_name_or_id(page, laptop):
    with marking(page, laptop) as address:
        page.goto(f"{address}student?id=11")
        expect(page.locator("main")).to_be_focused()
        found = page.locator("#found")
        for typed, shown in (("zz", "Nobody"), ("11", "Ada"), ("bo EK", "Ek, Bo")):
            page.keyboard.press("Escape")
            page.keyboard.type(f"/{typed}")
            expect(found).to_contain_text(shown)
        page.keyboard.press("Enter")
        expect(page.locator("#student")).to_have_value("12")


@pytest.mark.slow
def test_one_key_credits_the_waiting_pictures_and_no_filler(page, ta, work, toy_copy):
    add_settings(toy_copy, "[marking]\nby_hand = 0")
    photo = f"![](data:image/png;base64,{PIXEL})"
    answers = {"11": "No idea.", "12": photo, "13": f"Page 1 {photo}"}
    files = {f"s_{n}_{n}_a.ipynb": work(zero_sum_proof=text) for n, text in answers.items()}
    ta.take_in(files, course=toy_copy)
    with marking(page, ta) as address:
        page.goto(f"{address}skim")
        expect(page.locator(".without-credit")).to_have_count(3)
        page.keyboard.press("a")
        expect(page.locator(".without-credit")).to_have_count(1)
        expect(page.locator(".without-credit")).to_contain_text("No idea.")
