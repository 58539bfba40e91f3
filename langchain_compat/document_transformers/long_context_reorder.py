"""Putting the best documents where a model reads most closely."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from langchain_compat._seam import BaseDocumentTransformer, CompatModel, Document


class LongContextReorder(BaseDocumentTransformer, CompatModel):
    """Takes documents best first, and returns them with the best at both ends and the worst in the middle."""

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> Sequence[Document]:
        worst_first = list(documents)[::-1]
        return worst_first[::2][::-1] + worst_first[1::2]
