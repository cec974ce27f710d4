"""Find each student's notebooks in a download, in four steps that each feed the next.

1. `listing.open_listing` lists the files, in a folder or a zip alike.
2. `layout.recognise_layout` tells whether they are an LMS's download, a class or one student's.
3. `grouping.group_by_student` makes one upload for each student.
4. `choosing.choose_notebooks` picks, in one upload, the file to grade as each notebook.

How each LMS names its files is in that system's file, in `autograder.lms`.
"""
