"""The first cell of a Colab notebook, which unpacks what a student folder would hold."""

import base64

_SOURCE = """\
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


_packed_course_files = "{packed}"
_unpack_course_files()"""


def colab_cell_source(archive: bytes = b"") -> str:
    """Return the cell's code. Without an archive, it is the text that the grader reads."""
    return _SOURCE.format(packed=base64.b64encode(archive).decode())
