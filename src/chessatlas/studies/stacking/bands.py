"""Two additions to the paper's learners, which treat bands of the target as classes."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, RegressorMixin, TransformerMixin

MOST_BANDS = 30
SHRINKAGE = 0.8


def _bands(features: Any, target: Any) -> tuple[Any, Any, Any]:
    """Each row's band, and each band's mean features and target. A few values are a band each."""
    values = np.unique(target)
    if len(values) > min(MOST_BANDS, len(target) // 3):
        count = int(np.clip(len(target) // 20, 2, MOST_BANDS))
        values = np.quantile(target, np.arange(count) / count)
    band = np.unique(np.searchsorted(values, target, side="right"), return_inverse=True)[1]
    shares = np.eye(band.max() + 1)[band] / np.bincount(band)
    return band, shares.T @ features, shares.T @ target


class BandWeights(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Scales each feature by how much more it varies between the bands than within them."""

    def fit(self, features: Any, target: Any) -> Self:
        band, means, _ = _bands(features, target)
        between, within = means[band].var(0), (features - means[band]).var(0)
        ratios = between / (within + 0.1 * between + 1e-12)
        self.weights_ = ratios / (np.sqrt(np.square(ratios).mean()) or 1)
        return self

    def transform(self, features: Any) -> Any:
        return features * self.weights_


class BandDiscriminant(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """The expected target, under a linear discriminant analysis of the bands."""

    def fit(self, features: Any, target: Any) -> Self:
        band, means, self.targets_ = _bands(features, target)
        scatter, columns = features - means[band], features.shape[1]
        covariance = (1 - SHRINKAGE) * scatter.T @ scatter / len(scatter)
        covariance += (SHRINKAGE * np.square(scatter).mean() + 1e-9) * np.eye(columns)
        # With many features the analysis is far too sure of itself.
        self.slopes_ = np.linalg.solve(covariance, means.T) / max(1, columns / 100)
        self.offsets_ = -(means * self.slopes_.T).sum(1) / 2
        return self

    def predict(self, features: Any) -> Any:
        return softmax(features @ self.slopes_ + self.offsets_, axis=1) @ self.targets_
