"""A notebook's process finds the libraries wherever the grader's own Python does."""

import os
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

from autograder.release.packing import write_files
from tests.support import ROOT, STATML, TOY, read_scores, solved_bytes

LIBRARIES = sysconfig.get_path("purelib")
# The warm parent has not imported this module, so the child must read it from the disk.
ANSWER = "def square_root(y):\n    import scipy.cluster\n    return y ** 0.5"


def as_user_site(folder):
    """Where `pip install --user` puts them. On Windows, APPDATA plays this variable's part."""
    scheme = sysconfig.get_preferred_scheme("user")
    site = Path(sysconfig.get_path("purelib", scheme, {"userbase": str(folder)}))
    site.parent.mkdir(parents=True)
    site.symlink_to(LIBRARIES)
    return {"PYTHONUSERBASE": str(folder)}


def on_the_path(folder):
    """As after `pip install --target`, or with a cluster's modules."""
    return {"PYTHONPATH": os.pathsep.join([LIBRARIES, str(ROOT)])}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("install", "options"),
    [(as_user_site, []), (as_user_site, ["--unconfined"]), (on_the_path, [])],
)
def test_libraries_outside_pythons_own_folder(toy, tmp_path, install, options):
    # Only such an environment has a user site.
    venv.create(tmp_path / "bare", system_site_packages=install is as_user_site, symlinks=True)
    write_files(tmp_path, {"ada.ipynb": solved_bytes(toy[1], square_root=ANSWER)})
    statml = [tmp_path / "bare/bin/python", *STATML[1:]]
    subprocess.run(
        [*statml, "grade", "ada.ipynb", "--out", "results", "--course", TOY, *options],
        cwd=tmp_path,
        env=os.environ | install(tmp_path / "user"),
        check=True,
    )
    assert read_scores(tmp_path / "results")[-1]["status"] == "correct"
