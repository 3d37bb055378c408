import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from scoring.auto.regression import fit_leaving_out


@given(seed=st.integers(0, 1000), rows=st.integers(1, 12), columns=st.integers(1, 12), noise=st.floats(0.5, 3))
def test_each_row_gets_what_a_fit_without_it_would_give(seed, rows, columns, noise):
    draw = np.random.default_rng(seed)
    features = draw.normal(size=(rows, columns))
    outcomes = np.where(draw.random(rows) < 0.7, draw.normal(size=rows), np.nan)
    fit = fit_leaving_out(features, outcomes, noise)
    for row in range(rows):
        others = ~np.isnan(outcomes) & (np.arange(rows) != row)
        x, y = features[others], outcomes[others]
        covariance = np.linalg.inv(x.T @ x + noise * np.eye(columns))
        weights = covariance @ x.T @ y
        np.testing.assert_allclose(fit.weights[row], weights, atol=1e-9)
        np.testing.assert_allclose(fit.misfit[row], y @ (y - x @ weights), atol=1e-9)
        np.testing.assert_allclose(fit.leverage[row], features[row] @ covariance @ features[row], atol=1e-9)
