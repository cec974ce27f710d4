"""The format of the messages between grader and child: four bytes of length, then the body.

Requests are pickled, since the grader writes them. Replies are untrusted, so they are plain data
in the JSON of `course_utils.checking.codec`.
"""

import struct

HEADER = struct.Struct("!I")
# The first message from a new process. REFUSED is followed by the reason it cannot be confined.
READY, REFUSED = b"ready", b"refused: "
LONGEST_GREETING = 1000


def framed(body: bytes) -> bytes:
    return HEADER.pack(len(body)) + body


def error_text(error: Exception) -> bytes:
    """Describe an error briefly enough for a first message."""
    text = f"{type(error).__name__}: {error}".encode(errors="replace")
    return text[: LONGEST_GREETING - len(REFUSED)]
