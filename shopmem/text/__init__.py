"""Text analysis, shared by search, policies and the understanding of messages."""

from shopmem.text.folding import fold
from shopmem.text.splitting import is_unspaced, word_spans, words

__all__ = ["fold", "is_unspaced", "word_spans", "words"]
