"""What the fork server loads once, so that each daemon forked from it starts at once."""

import functools

import wakeline.interfaces.daemon.serve  # noqa: F401
from tests.support import compile_patterns
from wakeline.answers.kinds import question_kinds
from wakeline.core.home.settings import Settings
from wakeline.models import embedder
from wakeline.operations.registry import operations

for operation in operations().values():
    operation.input.model_rebuild()
    operation.output  # noqa: B018 - built at first use
question_kinds()
compile_patterns()

_name = Settings().embedder
_folder = embedder.built_folder(_name)
if _folder.exists():
    embedder.Encoder = functools.cache(embedder.Encoder)
    embedder.Encoder(_folder)
