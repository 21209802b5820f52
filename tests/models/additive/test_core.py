"""The fitting core against scikit-learn and SciPy, and the search's estimates against refits."""

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, minimize
from sklearn.linear_model import LogisticRegression, Ridge

from softcut.models.additive._core import Target, fit_effects
from softcut.models.additive._gains import Gains
from softcut.models.additive._joint_fit import step_gains


def problem(seed, n_classes, n=120):
    rng = np.random.default_rng(seed)
    design = np.vstack([np.ones(n), rng.random((5, n))])
    y, weights = design[1] - 2 * design[2] + rng.normal(0, 0.5, n), rng.uniform(0.5, 2, n)
    if not n_classes:
        return design, y, Target(y[None], weights, 1.0)
    y = np.digitize(y, np.quantile(y, np.arange(1, n_classes) / n_classes))
    outputs = np.arange(n_classes == 2, n_classes)
    return design, y, Target((y == outputs[:, None]) * 1.0, weights, None)


def fitted(design, target, **options):
    precisions = np.append(1e-9, np.full(len(design) - 1, 0.5))
    start = target.start(len(design))
    return fit_effects(design, target, precisions, start, tolerance=1e-12, **options), precisions


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("n_classes", [0, 2, 4])
def test_the_effects_are_those_of_penalised_regression(seed, n_classes):
    design, y, target = problem(seed, n_classes)
    reference = LogisticRegression(C=2, tol=1e-10, max_iter=1000) if n_classes else Ridge(0.5)
    reference.fit(design[1:].T, y, target.weights)
    effects = fitted(design, target)[0].effects
    np.testing.assert_allclose(effects[:, 1:], np.atleast_2d(reference.coef_), atol=1e-5)
    np.testing.assert_allclose(effects[:, 0], reference.intercept_, atol=1e-5)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("n_classes", [0, 2])
def test_constrained_effects_are_the_best_that_meet_the_constraints(seed, n_classes):
    design, _, target = problem(seed, n_classes)
    rising = np.diff(np.eye(6)[1:], axis=0)
    fit, precisions = fitted(design, target, constraints=rising)
    best = minimize(
        lambda effects: target.deviance(effects[None] @ design) + effects**2 @ precisions,
        np.zeros(6),
        constraints=LinearConstraint(rising, 0),
        tol=1e-10,
    )
    assert fit.loss > fitted(design, target)[0].loss + 1
    np.testing.assert_allclose(fit.effects[0], best.x, atol=1e-3)


@pytest.mark.parametrize("n_classes", [0, 2, 4])
def test_the_gains_of_products_are_those_of_the_terms_written_out(n_classes):
    design, _, target = problem(0, n_classes)
    fit, precisions = fitted(design[:2], target)
    gains, parent, held = (
        Gains(design[:2], target, precisions, fit.scores, 0.5),
        *np.split(design[2:], [1]),
    )
    terms = parent * np.vstack([held, 1 - held])
    np.testing.assert_allclose(gains.of_products(parent[0], held, held**2), gains.of(terms))


def test_the_gain_for_a_quantity_is_what_a_refit_saves_whatever_the_scores_came_from():
    design, _, target = problem(0, 0)
    (few, precisions), (every, _) = fitted(design[:2], target), fitted(design, target)
    saved = [few.loss - fitted(design[[0, 1, k]], target)[0].loss for k in range(2, 6)]
    for scores in few.scores, every.scores:
        gains = Gains(design[:2], target, precisions, scores, 0.5)
        np.testing.assert_allclose(gains.of(design[2:]), saved)


def test_the_gain_of_a_step_is_what_a_refit_saves():
    design, _, target = problem(0, 0)
    fit, precisions = fitted(design, target)
    slopes, curvatures = target.derivatives(fit.scores)
    gains = step_gains(design, slopes, curvatures, curvatures, precisions, fit.effects)
    for row in 0, 30, 118:
        more, prior = np.vstack([design, np.arange(120) <= row]), np.append(precisions, 0.01)
        saved = fit.loss - fit_effects(more, target, prior, target.start(7)).loss
        assert gains[row] == pytest.approx(saved, rel=1e-4)
