"""Sentence embeddings, from a model that is fetched, quantised and loaded in the background."""

from wakeline.models.embedder.embedder import Embedder
from wakeline.models.embedder.encoder import Encoder, Vectors

__all__ = ["Embedder", "Encoder", "Vectors"]
