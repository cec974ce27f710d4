"""The decoder reads what a student's process sends, so no input may surprise it."""

import json

import numpy as np
import sympy
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from course_utils.checking import codec
from course_utils.checking.choices import selection
from course_utils.checking.describe import show
from course_utils.checking.plain import MAX_ITEMS, Opaque, Raised, to_plain
from course_utils.checking.results import Comparer

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
ARRAYS = arrays.arrays(
    st.sampled_from([bool, np.int64, float]), arrays.array_shapes(min_side=0, max_side=3)
)
SHAPES = st.lists(st.integers(-2, 4) | st.integers() | SCALARS, max_size=3)
FORGED_ARRAYS = st.tuples(
    st.sampled_from("bifO"), SHAPES, st.sampled_from(["", "AAAAAAAAAAA=", "?"])
)


def forged(inner):
    tags = st.sampled_from(["array", "Raised", "Opaque", "Fn", "...", "eval"]) | inner
    tagged = st.fixed_dictionaries(
        {"$": tags}, optional={"is": FORGED_ARRAYS | st.lists(inner) | inner}
    )
    return st.lists(inner, max_size=3) | tagged


@given(ARRAYS)
def test_an_array_survives_exactly(array):
    copy = codec.loads(codec.dumps(array))
    assert (copy.dtype, copy.shape, copy.tobytes()) == (array.dtype, array.shape, array.tobytes())


@given(st.recursive(SCALARS, forged).map(json.dumps) | st.text())
def test_any_reply_is_refused_or_judged_wrong(text):
    try:
        reply = codec.loads(text)
    except ValueError:
        return
    value = reply if isinstance(reply, Raised) else to_plain(reply)
    assert Comparer().fault(value, np.array([0.123, 4.56]), ()) is not None
    assert Comparer(parts=("a", "b")).fault(value, [0.123, 4.56], ()) is not None
    assert selection(value, many=True) != ["the right one"]
    assert len(show(value)) < 1000


def test_results_are_bounded():
    assert isinstance(to_plain([0] * (MAX_ITEMS + 1)), Opaque)
    assert isinstance(to_plain(np.broadcast_to(0.0, (10**6, 10**6))), Opaque)
    assert isinstance(to_plain(10**400), Opaque)


@np.errstate(invalid="ignore")
def test_infinities_must_match_exactly():
    assert Comparer().fault(np.inf, np.inf, ()) is None
    assert Comparer().fault(1e308, np.inf, ()) is not None
    assert Comparer().fault(-np.inf, np.inf, ()) is not None


def test_sympys_truth_values_become_plain_ones():
    labels = np.array([sympy.Rational(1, 3) > 0.5, sympy.Float(0.9) > 0.5])
    assert to_plain(labels) == [False, True]
