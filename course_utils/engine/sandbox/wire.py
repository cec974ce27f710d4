"""The format of the messages between grader and child: four bytes of length, then the body.

Requests are pickled, since the grader writes them. Replies are untrusted, so they are plain data
in the JSON of `course_utils.checking.codec`.
"""

import struct

HEADER = struct.Struct("!I")
# The first message from a new process. REFUSED is followed by the reason it cannot be confined.
READY = b"ready"
REFUSED = b"refused: "
LONGEST_GREETING = 1000
# A child that is out of memory may have too little left to reply, so it exits with this code.
OUT_OF_MEMORY_EXIT = 86


def framed(body: bytes) -> bytes:
    return HEADER.pack(len(body)) + body


def error_text(error: Exception) -> bytes:
    """Describe an error briefly enough for a first message."""
    text = f"{type(error).__name__}: {error}".encode(errors="replace")
    return text[: LONGEST_GREETING - len(REFUSED)]


def cause_in(greeting: bytes) -> str:
    """Read the error in a first message that is not READY."""
    return greeting.removeprefix(REFUSED).decode(errors="replace")
