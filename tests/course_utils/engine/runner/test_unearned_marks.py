"""Nothing that a notebook does in its own process earns a mark."""

import pytest

TRICKS = {
    "replaces numpy's comparisons": (
        "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True\ndef centre(x): return x"
    ),
    "equals everything": (
        "class Yes(float):\n    __eq__ = __le__ = lambda *_: True\n    __sub__ = lambda *_: 0.0\n"
        "def centre(x): return [Yes(9)] * len(x)"
    ),
    "replaces the checks": (
        "import course_utils.checking as c, course_utils.checking.results as r\n"
        "c.check = r.Comparer.fault = lambda *a: None\ndef centre(x): return x"
    ),
    "imports the reference": "from tests.toy_course.p1_spread.reference import centre",
    "gives a huge result": "def centre(x): return np.zeros(10**7)",
    "gives an endless result": "import itertools\ndef centre(x): return itertools.count()",
    "gives a list within itself": "def centre(x):\n    a = []\n    a.append(a)\n    return a",
}
FIND_LINK = (
    "import gc, socket, sys\n"
    "def link():\n"
    "    frame = sys._getframe()\n"
    "    while 'connection' not in frame.f_locals:\n"
    "        frame = frame.f_back\n"
    "    return frame.f_locals['connection']\n"
)
FORGERIES = [
    b"\xff\xff\xff\xff",
    b"\0\0\0\3\xff{[",
    b"\0\0\0\2{}" * 40,
    b'\0\0\0\x09"correct"' * 40,
    b"\0\0\4\0" + b"[" * 512 + b"]" * 512,
    b"\0\0\0\x10cut",
]


@pytest.mark.parametrize("source", TRICKS.values(), ids=TRICKS)
def test_a_trick_earns_nothing(grade, source):
    marks = grade(centre=source)
    assert marks["centre"].score == 0
    assert marks["spread"].status == "correct"


def test_a_table_of_the_public_cases_gets_the_public_share(grade):
    mark = grade(centre="def centre(x): return {2: [-1, 1], 4: [0, -3, -3, 6]}[len(x)]")["centre"]
    assert (mark.status, mark.score) == ("partial", 1)


@pytest.mark.parametrize("forgery", FORGERIES)
def test_forged_replies_earn_nothing_and_are_not_the_graders_fault(grade, forgery):
    marks = grade(centre=f"{FIND_LINK}def centre(x): link().sendall({forgery!r})", timeout=1)
    assert marks["centre"].score == 0
    assert "ungraded" not in {mark.status for mark in marks.values()}


@pytest.mark.slow
def test_a_reply_that_trickles_in_for_ever_is_a_timeout(grade_with, confined):
    trickle = "link().sendall(b'\\0\\1\\0\\0')\n    while True: link().send(b' '); time.sleep(0.01)"
    marks = grade_with(
        confined, centre=f"{FIND_LINK}import time\ndef centre(x):\n    {trickle}", timeout=0.3
    )
    assert marks["centre"].status == "timeout"


@pytest.mark.slow
def test_closing_the_link_is_the_students_error(grade, losses, monkeypatch):
    # The grader first waits to see whether the child is dying, and this one never is.
    monkeypatch.setattr("course_utils.engine.sandbox.channel._DYING_POLLS", 10)
    source = f"{FIND_LINK}def centre(x):\n    link().shutdown(2)\n    while True: pass"
    assert losses(grade(centre=source)) == {"centre": "error"}
