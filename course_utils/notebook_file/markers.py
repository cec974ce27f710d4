"""The markers that identify a notebook and its questions.

The build writes them into cells' text, because some editors drop metadata. They are part of the
notebook format: notebooks that students already hold must stay readable.
"""

import re

NOTEBOOK_FORMAT = 1
START_PAGE = "start_here"
ANSWER_ID_ENDING = "-answer"
NOTEBOOK = re.compile(r"<!-- statml notebook (\S+), format (\d+) -->")
PROMPT_END = re.compile(r"<!-- the answer to (\w+) follows -->")
HINT = re.compile(r"<details><summary>Hint \d.*?</details>", re.S)
# The first cell of a Colab notebook carries a zip as base 64, which reading leaves out.
PACKED_FILES = re.compile(r'(?<=_packed_course_files = ")[A-Za-z0-9+/=]+')
# An update ends its notes with these.
TAKEN_OUT = re.compile(r"<!-- work on (\w+), which was taken out -->")
CORRECTED_STUB = re.compile(r"<!-- \w+ starts from stub [0-9a-f]{8} -->\s*\Z")
# Otter writes these two.
WRITTEN_END = "<!-- END QUESTION -->"
PLACEHOLDER = "_Type your answer here, replacing this text._"


def notebook(name: str) -> str:
    return f"<!-- statml notebook {name}, format {NOTEBOOK_FORMAT} -->"


def prompt_end(question: str) -> str:
    return f"<!-- the answer to {question} follows -->"


def prompt_heading(question: str) -> re.Pattern[str]:
    """Match a question's heading. The group is its part, such as "(a) ", or is empty."""
    return re.compile(rf"^#### (.*?)`{question}` · .*$", re.M)


def answer_comment(question: str) -> str:
    return f"# Your answer to {question}:"


def answer_cell_id(question: str) -> str:
    # A cell's id may have only 64 characters.
    return question[:50] + ANSWER_ID_ENDING


def taken_out(question: str) -> str:
    """Mark the note above a student's work on a question that an update has withdrawn."""
    return f"<!-- work on {question}, which was taken out -->"


def corrected_stub(question: str, fingerprint: int) -> str:
    """Mark the note that shows a corrected stub beside the student's own cell."""
    return f"<!-- {question} starts from stub {fingerprint:08x} -->"


def check_call(question: str) -> re.Pattern[str]:
    return re.compile(rf"""grader\.check\(\s*["']{question}["']""")
