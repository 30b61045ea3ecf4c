import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from treecast.core.evaluation.expanding import expanding_quantiles


@given(
    st.lists(st.integers(-3, 3).map(float) | st.floats(-1, 1), max_size=40),
    st.lists(st.floats(0, 1), min_size=1, max_size=5),
)
def test_it_equals_a_fresh_quantile_of_each_prefix(values, probabilities):
    plain = [np.quantile(values[: row + 1], probabilities) for row in range(len(values))]
    fast = expanding_quantiles(np.array(values), np.array(probabilities))
    np.testing.assert_allclose(fast, np.reshape(plain, fast.shape), atol=1e-12)
