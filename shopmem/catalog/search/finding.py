"""The first half of a search: reads the words, ranks the candidates and looks for a witness."""

from tantivy import DocAddress

from shopmem.catalog.search.names import Aliases
from shopmem.catalog.search.parsing import head_of, parse
from shopmem.catalog.search.ranking import POOL, Candidate, Ranker, holding, holding_any
from shopmem.catalog.search.reader import Reader, all_of
from shopmem.catalog.search.verdict import Judge


def fits(reader: Reader, aliases: Aliases, folded: str, address: DocAddress) -> bool:
    """Whether this product would be a witness for the text."""
    words = parse(reader, aliases, folded)
    head = head_of(reader, words)
    return Judge(reader, words, head).witness(Ranker(reader, words, head).rank([(0, address)])) is not None


class Finding:
    def __init__(self, reader: Reader, aliases: Aliases, folded: str) -> None:
        self.words = words = parse(reader, aliases, folded)
        self.head = head_of(reader, words)
        self.ranker, self._judge = Ranker(reader, words, self.head), Judge(reader, words, self.head)
        self.candidates = self.ranker.rank(reader.best(holding_any(reader, words), POOL))
        self.witness = self._witness(reader)

    def closest(self) -> list[Candidate]:
        return self._judge.closest(self.candidates)

    def _witness(self, reader: Reader) -> Candidate | None:
        witness = self._judge.witness(self.candidates)
        essential = [word for word in self.words if word.essential]
        if len(self.candidates) < POOL or (witness and all(word in witness.held for word in essential)):
            return witness
        if not essential or not all(word.forms for word in essential):
            return witness
        # Products that repeat one rare word may have crowded out those that hold every word.
        complete = all_of(holding(reader, word, word.forms) for word in essential)
        return self._judge.witness(self.ranker.rank(reader.best(complete, POOL))) or witness
