"""Weighs what a message asks for: a product that it names, the shop's service, or the earlier subject."""

from itertools import pairwise

from shopmem.language.clauses import Clause
from shopmem.language.mentions import Mention
from shopmem.language.parsing import Parse
from shopmem.language.roles import CUES, FILTERS, OWN, SERVICE, STRONG_CUES
from shopmem.language.tokens import role_at
from shopmem.text import is_unspaced

_CLOSING = {"thanks", "bye", "decline"}
_AFTER_SALE = {"returns", "cancelling", "warranty"}
_VAGUE_CUES = {"new", "newest", "others", "more", "again"}  # people say these of their lives too
_BUDGET = {"limit", "self", "filler", "article", "about", "link", "and"}  # "my budget is 400"
_BARE = OWN | {"digits", "optional", "filler", "article", "link", "about", "and", "pause", "query"}


def is_wanted(mention: Mention, parsed: Parse, followed_up: bool) -> bool:
    """Whether the shopper is asking for this product. `followed_up`: another clause asks about one."""
    clause, roles = mention.clause, mention.clause.roles
    if service_roles(parsed) and not _outweighs_service(mention):
        return False
    if not mention.known:
        if mention.owned or ("browse" in roles and mention.lead != "ask"):
            return False  # "a gift for Sam"
        is_aside = roles >= {"pointer", "again"} or (not clause.requests and _is_negated(clause, parsed))
        if followed_up and is_aside:
            return False  # "it's Sam again", "no me convence"
        return clause.requests or (followed_up and roles <= _BARE)  # "Naruto, anything new?"
    return clause.requests or (followed_up and (mention.named or roles <= _BARE)) or _is_bare(mention, parsed)


def _is_bare(mention: Mention, parsed: Parse) -> bool:
    """With no words of request, a shopper may be typing a product's name, or only telling of one."""
    clause, roles = mention.clause, mention.clause.roles
    if roles & SERVICE or "later" in roles:
        return False
    if "greeting" in parsed.roles and clause.tokens[0].role == "link":
        return False  # "hello from Chiang Mai"
    if parsed.roles & _CLOSING and not clause.question:
        return roles <= OWN | {"digits", "refinement", "filler"} and not parsed.roles & {"bye", "decline"}
    others = (token for token in parsed.tokens if token not in mention.full and token.value != "likes")
    in_a_story = any(token.role in ("later", "chat") for token in others)
    if in_a_story and not mention.liked and not _is_whole(mention):
        return False  # some words of a title, by chance
    if "browse" in roles or (mention.named and len(mention.core) > 1):
        return True
    if mention.liked and (parsed.roles & {"ask", "browse", *CUES} or not (in_a_story or mention.owned)):
        return True  # "She loves Pokémon"
    if role_at(mention.before, 1) == "loose" and "new" in roles:
        return False  # "adopted a new puppy"
    if mention.owned or any(token.role == "chat" and token not in mention.full for token in mention.before):
        return False
    rest = [token.role for token in (*mention.run, *mention.after) if token not in mention.full]
    return "for" in rest or not {"chat", "self"} & {*rest}


def service_roles(parsed: Parse) -> set[str]:
    """What service is asked for. "Thanks, my parcel came" asks for none."""
    if not parsed.roles & SERVICE:
        return set()
    clauses = [clause for clause in parsed.clauses if "thanks" not in parsed.roles or _needs_help(clause)]
    return set[str]().union(*(clause.roles & SERVICE for clause in clauses))


def needs_subject(clause: Clause, parsed: Parse) -> bool:
    """Whether the clause asks about a product and names none."""
    roles = clause.roles
    if roles & SERVICE or any(mention.clause is clause and not mention.owned for mention in parsed.mentions):
        return False
    if "thanks" in roles and not clause.question:
        return False  # "thanks for showing me those"
    if "browse" in parsed.roles and not parsed.roles & {"pointer", "others", "which", "position"}:
        return bool(roles & {"new", "newest", "cheaper"}) and "recipient" not in parsed.roles
    if "bye" in parsed.roles and "?" not in parsed.text:
        return False  # "I'll be back when there's something new"
    if sum(token.role == "digits" for token in clause.tokens) > 1 and "ask" not in roles:
        return False  # "how much is 2+2"
    if _is_refusal(clause, parsed):
        return False
    if not roles & CUES:
        return _points_back(clause)
    if "limit" in roles and roles <= _BUDGET and not parsed.roles & _CLOSING:
        return clause.tokens[0].value != "introduce"  # "I'm under 18"
    if not clause.requests or ("chat" in roles and _is_about_life(clause)) or _is_pleasantry(clause, parsed):
        return False
    if "loose" in roles and not roles & (STRONG_CUES | FILTERS) and not _has_noun(clause):
        return False
    if clause.question or "ask" in roles:
        return True
    return _is_terse_request(clause, parsed)


def _is_terse_request(clause: Clause, parsed: Parse) -> bool:
    """With no sign of a question, "anything cheaper" still asks, and "the new ones fit well" does not."""
    roles = clause.roles
    if "decline" in parsed.roles or any("nothing" in (token.role, *token.inner) for token in clause.tokens):
        return False
    if not roles & (STRONG_CUES | FILTERS | {"new", "cheap"}):
        return roles <= {"more", "again", "filler", "pause", "generic", "and"} and len(parsed.clauses) == 1
    says_more, definite = roles & {"quality", "loose", "chat"}, roles & {"pointer", "article"}
    if parsed.roles & _CLOSING:
        return _has_noun(clause) and not (says_more or definite or "filler" in roles)
    if not roles & (STRONG_CUES | FILTERS) and (
        definite or ("chat" in parsed.roles and not _has_noun(clause))
    ):
        return not says_more and "filler" not in roles
    return says_more <= {"loose"} or (_has_noun(clause) and not definite)


def _is_whole(mention: Mention) -> bool:
    """Whether each of its words is a name or a kind of product."""
    return all(token.value or token.role == "digits" for token in mention.core)


def _outweighs_service(mention: Mention) -> bool:
    """ "Can I return the jacket?" is about returns. "My order came; do you have gloves?" is a search."""
    clause = mention.clause
    if not clause.roles & SERVICE:
        return clause.requests and (mention.known or "ask" in clause.roles) and not mention.owned
    # "I need gloves with free delivery" asks for gloves before it comes to delivery.
    services = [token for token in clause.tokens if token.role in SERVICE]
    return (
        mention.known
        and mention.lead == "ask"
        and not mention.owned
        and role_at(mention.after, 0) not in SERVICE
        and all(token in mention.after and token.value not in _AFTER_SALE for token in services)
    )


def _needs_help(clause: Clause) -> bool:
    troubled = sum(token.role == "order" for token in clause.tokens) > 1
    return clause.question or troubled or bool(clause.roles & {"ask", "not", "person", "memory"})


def _points_back(clause: Clause) -> bool:
    """ "I'll take it", "do you have 7?", "which would you recommend?" """
    if "which" in clause.roles and clause.roles & {"browse", "ask"}:
        return True
    if clause.roles & {"chat", "later", "loose"}:
        return False
    if clause.tokens[-1].role == "filler" and not is_unspaced(clause.tokens[-1].text):
        return False  # "do you get that a lot?"
    telling = [token for token in clause.tokens if token.role not in ("filler", "article", "generic")]
    roles = [
        "pointer" if token.role == "query" and "pointer" in token.inner else token.role for token in telling
    ]
    pairs = [{*pair} for pair in pairwise(roles)]
    return {"ask", "pointer"} in pairs or {"ask", "digits"} in pairs or roles == ["and", "digits"]


def _is_refusal(clause: Clause, parsed: Parse) -> bool:
    """ "Don't show me more". A negative question still asks: "don't you have more?"."""
    if clause.question or clause.roles & CUES - _VAGUE_CUES:
        return False
    return _is_negated(clause, parsed) and any("ask" in (token.role, *token.inner) for token in clause.tokens)


def _is_negated(clause: Clause, parsed: Parse) -> bool:
    negations = parsed.pack.tables["negations"].split() if parsed.pack else ()
    return any(token.text in negations for token in clause.tokens)


def _is_pleasantry(clause: Clause, parsed: Parse) -> bool:
    """Beside "how are you?", "what's new?" is more of the same. "How are you? Anything new?" moves on."""
    chatter = [token for token in parsed.tokens if token.role in ("small_talk", "identity", "help")]
    if not chatter or clause.roles & CUES - _VAGUE_CUES:
        return False
    if clause.roles & {"generic", "pointer", "which"}:
        return False
    first = clause.tokens[0]
    opening = first.inner[0] if first.inner else first.role  # "what", and not "do you"
    return (opening == "query" and len(clause.tokens) < 4) or chatter[-1].start > first.start


def _is_about_life(clause: Clause) -> bool:
    """Whether the cue belongs to a word of small talk: "the latest news", "what's new in the world"."""
    roles_in_order = [token.role for token in clause.tokens if token.role != "article"]
    if {("about", "chat"), ("link", "chat")} & {*pairwise(roles_in_order)} and "pointer" not in clause.roles:
        return True
    tokens = [token for token in clause.tokens if token.role not in ("article", "link")]
    for pair in pairwise(tokens):
        roles = {token.role for token in pair}
        has_noun = any("generic" in token.inner for token in pair)
        if "chat" in roles and roles & CUES and not has_noun and "generic" not in clause.roles:
            return True
    return not _has_noun(clause)


def _has_noun(clause: Clause) -> bool:
    """Whether a word stands in for the product: "it", "ones", "anything", "novelties"."""
    return any(
        token.role in ("generic", "newest", "others", "position")
        or "generic" in token.inner
        or (token.role == "pointer" and role_at(clause.tokens, n + 1) != "chat")  # not "this website"
        for n, token in enumerate(clause.tokens)
    )
