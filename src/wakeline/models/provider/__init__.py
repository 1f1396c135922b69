"""The Local Provider: an OpenAI-compatible server on this machine, and nowhere else."""

from wakeline.models.provider.address import (
    Address,
    Nonsense,
    ProviderError,
    check_model,
    local_address,
)
from wakeline.models.provider.client import Message, Provider

__all__ = [
    "Address",
    "Message",
    "Nonsense",
    "Provider",
    "ProviderError",
    "check_model",
    "local_address",
]
