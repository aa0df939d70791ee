"""The latest result of each race, kept in results.json with one race to a line."""

import json
from pathlib import Path
from typing import Any

FILE = Path(__file__).parent / "results.json"


def read() -> dict[str, Any]:
    return json.loads(FILE.read_text()) if FILE.exists() else {}


def keep(name: str, result: dict[str, Any]) -> None:
    results = read() | {name: result}
    rounded = json.loads(json.dumps(results), parse_float=lambda x: float(f"{float(x):.6g}"))
    lines = [f"{json.dumps(name)}: {json.dumps(rounded[name])}" for name in sorted(rounded)]
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
