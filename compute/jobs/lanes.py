"""Each lane has workers of its own, so PCA never queues behind t-SNE, nor t-SNE behind UMAP."""

from typing import Literal

Lane = Literal["pca", "tsne", "umap"]
