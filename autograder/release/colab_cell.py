"""The first cell of a Colab notebook, which unpacks what a student folder would hold."""

# It has no files packed into it yet, which is also how the grader reads it.
COLAB_CELL = """\
# @title Run this cell first. It unpacks the checks and the data.
def _unpack_course_files():
    import base64, io, os, sys, tempfile, zipfile

    # In the grader, and in the homework's own folder, these files are there already.
    if "course_utils" in sys.modules or os.path.isdir("course_utils"):
        return
    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(_packed_course_files)))
    folder = tempfile.mkdtemp()
    for name in archive.namelist():
        archive.extract(name, "." if name.startswith("for_students/") else folder)
    sys.path.insert(0, folder)


_packed_course_files = ""
_unpack_course_files()"""
