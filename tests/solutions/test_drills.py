from importlib import import_module

import pytest

from autograder.verify.drills import prove_drill
from course_utils.drills.drawing import drills_in
from tests.support import ROOT

DRILLS = [
    pytest.param(file.parent.name, drill, id=f"{file.parent.name[:3]}-{drill.name}")
    for file in sorted(ROOT.glob("solutions/*/drills.py"))
    for drill in drills_in(import_module(f"solutions.{file.parent.name}.drills"))
]


@pytest.mark.slow
@pytest.mark.parametrize(("problem", "drill"), DRILLS)
def test_a_drill_is_right_varied_and_small_on_every_draw(problem, drill):
    report = prove_drill(drill, import_module(f"solutions.{problem}.reference"))
    assert report.faults + report.advice == []
