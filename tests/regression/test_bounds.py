import numpy as np
import pytest

from grader.regression.fits import Fits
from grader.regression.line import LINE
from grader.regression.line.bounds import from_residuals
from grader.regression.quantity import Term, Working
from grader.regression.rounding import Range, to_figures
from grader.regression.samples import Samples

SETS = 40_000


# Products and fitted values are all over 100; or only the products, with fitted values on both sides.
@pytest.mark.parametrize(("n", "intercept"), [(12, 20), (40, 20), (5, -50)])
def test_the_bound_holds_a_sum_of_squares_from_rounded_fitted_values(n, intercept):
    random = np.random.default_rng(n)
    x = random.uniform(150, 190, (n, SETS))
    y = intercept + 0.9 * x + random.normal(0, 6, x.shape)
    fits = Fits(LINE, Samples(x, y, np.full(SETS, float(n))))
    low, high = from_residuals(
        Working(fits.samples, fits.lookup(Term("rss")), lambda name: Range.point(fits[name]), 4)
    )
    # The sheet forbids rounding a product, which is forgiven where that is small beside σ̂.
    forgiven = fits["sigma"] > 2.5
    for product in (fits["b1"] * x, to_figures(fits["b1"] * x, 4)):
        squares = ((y - to_figures(fits["b0"] + product, 4)) ** 2).sum(axis=0)
        assert ((low <= squares) & (squares <= high))[forgiven].all()
    assert ((squares - fits["rss"]) / (high - fits["rss"]))[forgiven].max() > 0.5
