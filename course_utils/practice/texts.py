"""Word what the practice notebook shows. It is Markdown, since Colab typesets no maths in HTML."""

import sys
from collections.abc import Sequence
from string import ascii_lowercase

from course_utils.drills import Blank
from course_utils.drills.drawing import POINTS
from course_utils.drills.figures import figure_svg
from course_utils.drills.writing import as_markdown, table
from course_utils.practice.catalogue import Kind
from course_utils.practice.judging import Judgement, Outcome, what_to_enter
from course_utils.practice.progress import COLAB_DRIVE, RIGHT_IN_A_ROW, Progress, Standing
from course_utils.practice.questions import MockQuiz, Question

_SIGNS = {Outcome.RIGHT: "✓", Outcome.WRONG: "✗"}


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def answer_name(place: int) -> str:
    return f"Answer {place + 1}"


def option_names(blank: Blank) -> list[str]:
    """Name the options for a menu, which cannot typeset. Those with maths go by their letters."""
    if any("$" in option for option in blank.options):
        return [f"({letter})" for letter in ascii_lowercase[: len(blank.options)]]
    return list(blank.options)


def practice_heading(kind: Kind, standing: Standing) -> str:
    reminder = " You missed this kind last time." if standing is Standing.MISSED else ""
    return f"### {kind.drill.title}\n\n*{kind.topic.title}.*{reminder}"


def mock_heading(mock: MockQuiz, question: Question) -> str:
    """A title could hint at the method, so it is shown only afterwards."""
    number = f"Question {mock.questions.index(question) + 1} of {len(mock.questions)}"
    if mock.is_finished:
        return f"### {number}: {question.kind.drill.title}"
    track = f" for track {mock.track}" if mock.track else ""
    used = f"You have used {mock.minutes_used} of about {mock.minutes} minutes."
    return f"### {number}\n\n*Mock quiz{track}. {used}*"


def figure_html(question: Question) -> str:
    figure = question.version.figure
    return figure_svg(figure) if figure else ""


def what_to_find(question: Question) -> str:
    lines = []
    for place, blank in enumerate(question.version.blanks):
        lines.append(f"- **{answer_name(place)}:** {blank.label}. *{what_to_enter(blank)}*")
        names = zip(option_names(blank), blank.options, strict=True)
        lines += [f"    - {name} {_one_line(option)}" for name, option in names if name != option]
    on_paper = "Write your argument on paper first. You will mark it yourself, against a rubric."
    return paragraphs("\n".join(lines), on_paper if question.version.rubric else "")


def feedback(judgements: Sequence[Judgement], only: Outcome | None = None) -> str:
    lines = [
        f"**{_SIGNS.get(judgement.outcome, '?')} {answer_name(place)}.** {judgement.message}"
        for place, judgement in enumerate(judgements)
        if only in (None, judgement.outcome)
    ]
    return paragraphs(*map(_one_line, lines))


def solution(question: Question) -> str:
    version = question.version
    answers = [f"- {blank.label}: {as_markdown(blank.answer)}" for blank in version.blanks]
    steps = [f"- **Step {n}.** {_one_line(item)}" for n, item in enumerate(version.rubric, 1)]
    rubric = "\n".join(["**Tick each step that your own argument has.**\n", *steps])
    worked = f"**Worked solution**\n\n{version.solution}"
    return paragraphs(worked, "\n".join(answers), rubric if steps else "")


def score(mock: MockQuiz) -> str:
    total = sum(question.points for question in mock.questions)
    rows = []
    for number, question in enumerate(mock.questions, 1):
        to_mark = ", with your argument still to mark" if question.awaits_ticks else ""
        points = f"{question.points} of {POINTS}{to_mark}"
        rows.append([str(number), question.kind.drill.title, points])
    so_far = " so far" if any(question.awaits_ticks for question in mock.questions) else ""
    return paragraphs(
        f"### Your score{so_far}: {total} of {mock.possible}",
        f"Minutes taken: {mock.minutes_taken}. **Next question** shows the next solution.",
        table(["Question", "Kind", "Points"], *rows),
    )


def progress_report(progress: Progress, kinds: Sequence[Kind]) -> str:
    rows = []
    for title in dict.fromkeys(kind.topic.title for kind in kinds):
        standings = [progress.standing(kind) for kind in kinds if kind.topic.title == title]
        mastered = f"{standings.count(Standing.MASTERED)} of {len(standings)}"
        others = (Standing.STARTED, Standing.MISSED, Standing.NEW)
        rows.append([title, mastered, *(str(standings.count(other)) for other in others)])
    return paragraphs(
        "### Your progress",
        table(["Topic", "Mastered", "Right last time", "Missed last time", "Not tried"], *rows),
        f"You master a kind with {RIGHT_IN_A_ROW} in a row that are right at the first try.",
        _where_it_is_kept(progress),
    )


def _where_it_is_kept(progress: Progress) -> str:
    file = f"`{progress.file}`"
    if not progress.is_saving:
        return f"**Your progress is not being saved,** since {file} cannot be written."
    if "google.colab" in sys.modules and not progress.file.is_relative_to(COLAB_DRIVE):
        return (
            "**Colab forgets your progress when this session ends.** To keep it, choose "
            "*Mount Drive* in the *Files* pane before you practise, and run this cell again."
        )
    return f"Your progress is kept in {file}. Delete that file to start afresh."
