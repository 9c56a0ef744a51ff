"""Fewer columns for the same objects: principal components, and t-SNE's map of neighbours."""

from .pca import PCA, pca_steps
from .tsne import TSNE, closeness, tsne_steps

__all__ = ["PCA", "TSNE", "closeness", "pca_steps", "tsne_steps"]
