"""Build what a course releases: the student folder, handouts, grading zips and answer keys.

Start at `dist.build`, which lists the steps. `assigning.assign` builds one problem with otter,
`student_folder` gathers what students receive, and `audit` searches that for leaks.
"""
