"""Filler goes to a TA with its reason, and a wrong, short or misspelt attempt does not."""

import pytest

from autograder.gradebook.marks.attempts.autograded import autograded_credit, is_untouched
from autograder.gradebook.marks.attempts.written import WrittenJudge
from autograder.records.homework import StaffQuestion
from course_utils.notebook_file.reading import Cell
from course_utils.notes import NoteKind

PROMPT = r"Suppose that $\beta$ separates the data. Show that $C\beta$ does too, for $C > 0$."
HINT = r"Write down the margin $m_n$ of one point, and watch what happens to its sign."
SCALING = StaffQuestion(
    *("scaling", "written", 2, (), "one", PROMPT),
    model_answer=r"Each margin $y_n x_n^\top \beta$ is positive, and scaling keeps its sign.",
    rubric=(),
    notebook_text=f"A margin is a signed distance to the boundary.\n\n{PROMPT}\n\n{HINT}",
)
CURVES = StaffQuestion(
    *("curves", "written", 2, (), "two", "How can a low ROC curve be repaired?"),
    model_answer="Flip each prediction. Both rates turn into one minus themselves.",
    rubric=(),
)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("signs stay", None),
        ("the margn gets negitive when you scale it", None),
        (r"$y_n x_n^\top C\beta > 0$", None),
        ("y_n x_n·Cβ > 0", None),
        ("Not sure, but I think every margin is multiplied and so stays positive.", None),
        ("Scaling keeps each margin positive. I could not do the rest, sorry.", None),
        (f"{PROMPT}\n\nThe margins are only multiplied, so they stay positive.", None),
        ("Fold the flour into the eggs, and bake for twenty minutes.", NoteKind.OFF_TOPIC),
        ("Flip the predictions, and the curve is positive.", NoteKind.OFF_TOPIC),
        ("a b c d e f g h i j", NoteKind.OFF_TOPIC),
        ("<!-- scaling keeps each margin positive -->", NoteKind.OFF_TOPIC),
        ("![scaling keeps each margin positive](proof.png)", NoteKind.OFF_TOPIC),
        ("I do not know how to do this, sorry", NoteKind.GAVE_UP),
        ("I couldn’t show that scaling keeps the margin's sign positive.", NoteKind.GAVE_UP),
        ("This is about scaling a margin. No idea.", NoteKind.GAVE_UP),
        (PROMPT, NoteKind.NOTEBOOKS_OWN_TEXT),
        (HINT.replace("$m_n$", "mn"), NoteKind.NOTEBOOKS_OWN_TEXT),
        ("A margin is a signed distance to the boundary.", NoteKind.NOTEBOOKS_OWN_TEXT),
        ("data separates beta", NoteKind.NOTEBOOKS_OWN_TEXT),
        ("My laptop died before I reached the scaling of margins.", NoteKind.GAVE_UP),
        ("Will finish the positive margins later.", NoteKind.GAVE_UP),
        (" ".join(reversed(f"{PROMPT} {HINT}".split())), NoteKind.NOTEBOOKS_OWN_TEXT),
        ("[//]: # (scaling keeps each margin positive)", NoteKind.OFF_TOPIC),
        ("![](data:image/png;base64,AAAA)", NoteKind.ONLY_A_PICTURE),
    ],
)
def test_a_written_answer(answer, reason):
    doubt = WrittenJudge([SCALING, CURVES]).credit(SCALING, [Cell("markdown", answer)]).doubt
    assert (doubt and doubt.kind) is reason


def autograded(kind, model):
    return StaffQuestion("f", kind, 1, ("f",), "one", "", f"```\n{model}\n```", ())


FUNCTION = autograded("code", "def f(x):\n    return x - x.mean()")
FORMULA = autograded("formula", "f = p * (1 - p)")
DERIVATION = autograded("derivation", "f = [(a + b) ** 2, (a + b) * (b + a), a**2 + 2*a*b + b**2]")
CHOICE = autograded("choice", "f = ['a', 'c']")


@pytest.mark.parametrize(
    ("question", "answer", "is_attempt"),
    [
        (FUNCTION, "def f(x):\n    return x - x.max()", True),
        (FUNCTION, "f = lambda x: helper(x)", True),
        (FUNCTION, "def f(x):\n    return 0", False),
        (FUNCTION, "def f(x):\n    pass", False),
        (FUNCTION, "def f(x):\n    return x", False),
        (FUNCTION, "def f(x):\n    return np.zeros(x.shape[0])", False),
        (FUNCTION, "def f(x):\n    return np.random.rand() + 1", False),
        (FUNCTION, "def f(x):\n    no idea", False),
        (FORMULA, "f = p ** 2", True),
        (FORMULA, "f = 0", False),
        (FORMULA, "f = 'no idea'", False),
        (autograded("formula", "f = 0"), "f = 1", True),
        (DERIVATION, "f = [(a + b) ** 2, a**2 + b**2]", True),
        (DERIVATION, "f = [(a + b) ** 2]", False),
        (DERIVATION, "f = [(a + b) ** 2, (a+b)**2, 0]", False),
        (DERIVATION, "f = [(a + b) ** 2, a**2 + 2*a*b + b**2]", False),
        (CHOICE, "f = 'b'", True),
        (CHOICE, "f = 'idk'", False),
        (CHOICE, "f = None", False),
    ],
)
def test_an_autograded_answer(question, answer, is_attempt):
    cells = [Cell("code", answer)]
    assert not is_untouched(question, cells)
    assert (autograded_credit(question, cells).doubt is None) == is_attempt


@pytest.mark.parametrize(
    ("question", "stub"),
    [
        (FUNCTION, 'def f(x):\n    """Centre."""\n    ...'),
        (FORMULA, "p = sp.symbols('p')\nf = ..."),
        (DERIVATION, "f = [\n    (a + b) ** 2,\n    ...\n]"),
    ],
)
def test_a_stub_is_untouched(question, stub):
    assert is_untouched(question, [Cell("code", stub)])
