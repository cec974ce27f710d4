import numpy as np
import pandas as pd

from autograder.authoring import call


def test_a_call_takes_pandas_data_as_arrays():
    table = pd.DataFrame({"a": [1.0, 2.0], "b": [0, 1]})
    shapes = [(type(argument), argument.shape) for argument in call(table, table["b"])]
    assert shapes == [(np.ndarray, (2, 2)), (np.ndarray, (2,))]
