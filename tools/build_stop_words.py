"""Rebuild the bundled stop lists from the Snowball project's, as PostgreSQL distributes them.

Usage: python tools/build_stop_words.py /usr/share/postgresql/15/tsearch_data
"""

import json
import sys
from pathlib import Path

from topiclab.text.stop_words import OTHER_LISTS

# These forms of "to be" and "to feel" are also the Spanish for "state" and "sense".
NOUNS = {"estado", "estados", "sentido", "sentidos"}
# Common function words that the lists lack.
MISSING = {
    "french": "les ils elles cet cette ces comme plus tout tous si donc dont où aussi être fait",
    "german": "beim wurde wurden muß mußte dass schon mehr immer mal",
    "russian": "это эта эти этих который которая которые которых также очень свой своей своих",
    "spanish": "si ser así cada aquí sólo solo tan",
}

if __name__ == "__main__":
    files = sorted(path for path in Path(sys.argv[1]).glob("*.stop") if path.stem != "english")
    words = {p.stem: f"{p.read_text('utf-8')} {MISSING.get(p.stem, '')}".split() for p in files}
    lists = {language: " ".join(sorted(set(found) - NOUNS)) for language, found in words.items()}
    OTHER_LISTS.write_text(json.dumps(lists, ensure_ascii=False, indent=0) + "\n", "utf-8")
