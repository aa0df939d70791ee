"""Add the notebooks as they now stand to the editions that `topiclab open` may replace.

Usage: python tools/record_editions.py
"""

import json

from topiclab.course.copying import course_folder, course_notebooks
from topiclab.course.editions import RECORD, fingerprint, published

if __name__ == "__main__":
    editions = published()
    for name in course_notebooks():
        known = editions.setdefault(name, [])
        if (current := fingerprint(course_folder() / name)) and current not in known:
            known.append(current)
    lines = [f"{json.dumps(name)}: {json.dumps(editions[name])}" for name in sorted(editions)]
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
