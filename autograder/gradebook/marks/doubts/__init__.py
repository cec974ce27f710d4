"""Find the doubts: all that could change a total, and that only a person can decide.

To add a kind of doubt:

1. Declare its note with `_doubt` in `course_utils/notes.py`.
2. Add that note where the doubts on its topic are gathered:

   | A doubt on                        | Is gathered by                            |
   |-----------------------------------|-------------------------------------------|
   | a notebook, or its copies         | `notebooks.doubt_on_notebook`             |
   | an answer                         | `answers.doubts_on_answers`               |
   | an upload as a whole              | `uploads.UploadDoubts.on_grading`         |
   | a student with no upload          | `uploads.UploadDoubts.on_absence`         |
   | lateness, where it costs marks    | `lateness.Lateness.days_and_doubt`        |
   | a track                           | `tracks.TrackDoubts.doubt_on`             |
   | whose an upload is                | `owners.with_owners`                      |
   | an otter assignment itself        | `whole_class.doubts_on_class`             |

   Some things show only when the files are read or run. For those, put the note on the notebook
   in `autograder/intake/choosing.py`, or on the mark in `course_utils/engine/runner`, and change
   nothing here.

That is all. The total is then withheld from every export, the doubt is listed in attention.csv,
and TAs can settle it on the page of doubts. Its card has its topic's heading, unless you give it
one in `autograder/marking/doubts/cards.py`. Tests are in `tests/autograder/gradebook/`, and
docs/tas.md lists the doubts for TAs.
"""
