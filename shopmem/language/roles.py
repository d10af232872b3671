"""The roles that a word or phrase can play in a message. Packs list their words under these names."""

REMARKS = ("identity", "help", "thanks", "bye", "decline", "small_talk", "greeting", "okay")
SERVICE = frozenset({"memory", "person", "order", "topic"})
QUESTIONS = ("sale", "price", "stock", "options", "details")
# These need a product. The weak ones are everyday words too ("a new job"), so they need more beside them.
STRONG_CUES = frozenset({*QUESTIONS, "newest", "cheapest", "cheaper", "dearest", "others", "next"})
WEAK_CUES = frozenset({"new", "cheap", "more", "again"})
LIMITS = frozenset({"below", "above", "or_less", "or_more", "between"})
MARKERS = LIMITS | {"currency", "volume", "size", "nth"}  # they give a number its meaning
EVERYDAY = frozenset({"chat", "quality", "recipient", "later", "loose"})
GRAMMAR = frozenset(
    {"filler", "article", "link", "about", "for", "and", "not", "pause", "self", "introduce", "dismiss"}
    | {"pointer", "generic", "which", "query", "nothing"}
)

# The keys of a pack's [words] table.
PLAIN = {*REMARKS, *STRONG_CUES, *WEAK_CUES, *MARKERS, *GRAMMAR, *EVERYDAY, "ask", "browse", "likes"} | (
    SERVICE - {"topic"}
)
# Each of these has a table of its own, whose keys are values: [ordinal] 2 = "second".
VALUED = ("topic", "ordinal", "number", "times", "colour", "fit", "kind")

# The rest are given while a message is read.
OWN = frozenset({"word", "name"})  # no pack explains it, or the catalog claims it
SOFT = EVERYDAY | {"optional"}  # part of a product's name only if the catalog says so
FILTERS = frozenset({"limit", "refinement", "position"})
CUES = STRONG_CUES | WEAK_CUES | FILTERS
