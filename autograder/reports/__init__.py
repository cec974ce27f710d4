"""What `statml export` makes for people to read. Files for an LMS are made in `autograder.lms`.

- `feedback.py` writes each student's page. `feedback_page.py` makes it, and `delivery.py` packs it.
- `report.py` makes the class report, and `similarity/` the report on copying.
- `totals.py` gives the final totals, for grades.csv and for an LMS.
"""
