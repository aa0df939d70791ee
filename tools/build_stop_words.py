"""Rebuild the bundled stop lists from the Snowball project's, as PostgreSQL distributes them.

Usage: python tools/build_stop_words.py /usr/share/postgresql/15/tsearch_data
"""

import json
import sys
from pathlib import Path

from topiclab.text.stop_words import OTHER_LISTS

# These forms of "to be" and "to feel" are also the Spanish for "state" and "sense".
NOUNS = {"estado", "estados", "sentido", "sentidos"}

if __name__ == "__main__":
    files = sorted(path for path in Path(sys.argv[1]).glob("*.stop") if path.stem != "english")
    lists = {p.stem: " ".join(sorted(set(p.read_text("utf-8").split()) - NOUNS)) for p in files}
    OTHER_LISTS.write_text(json.dumps(lists, ensure_ascii=False, indent=0) + "\n", "utf-8")
