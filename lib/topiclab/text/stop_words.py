"""Words that hold a sentence together but say nothing of its subject.

The list is short on purpose, and has function words only. Longer lists drop words such as
`fire`, `system` and `bill`, which are exactly what some corpora are about.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

OTHER_LISTS = Path(__file__).parent / "stop_words.json"  # Snowball's: see stop_words.LICENSE

_ENGLISH = """
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
himself she her hers herself it its itself they them their theirs themselves
what which who whom whose this that these those when where why how whether
a an the all any both each either neither every few many much more most other others another
some such no nor not only own same so than too very also just even ever never still yet
am is are was were be been being have has had having do does did doing
can cannot could may might must ought shall should will would let
and but if or because as until while since although though unless however thus therefore
of at by for with within without about against between among into through during before after
above below to from up down in out on onto off over under upon toward towards
again further then once here there now
i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he'd he'll she'd she'll
it'd it'll they're they've they'd they'll that'll who've who'd who'll
isn't aren't wasn't weren't hasn't haven't hadn't doesn't don't didn't won't wouldn't shan't
shouldn't can't couldn't mustn't
b c d e f g h j k l m n o p q r s t u v w x y z
"""

ENGLISH = frozenset(_ENGLISH.split())


@cache
def stop_lists() -> dict[str, frozenset[str]]:
    """Return the stop words of each language that has a list."""
    others = json.loads(OTHER_LISTS.read_text(encoding="utf-8"))
    return {"english": ENGLISH} | {name: frozenset(text.split()) for name, text in others.items()}


def guess_language(commonest: Sequence[str]) -> str | None:
    """Return the language whose stop words make up most of a corpus's 50 commonest words."""
    top = {word.partition("'")[0] for word in commonest[:50]}  # l'eau begins with a stop word
    matches = {language: len(top & words) for language, words in stop_lists().items()}
    best = max(matches, key=matches.__getitem__)
    return best if matches[best] >= max(5, len(top) / 4) else None


def of_other_languages(by_use: Sequence[str]) -> frozenset[str]:
    """Return the stop words of each language that has many among a corpus's commonest words."""
    top = set(by_use[:200])
    return frozenset().union(*(words for words in stop_lists().values() if len(top & words) >= 15))
