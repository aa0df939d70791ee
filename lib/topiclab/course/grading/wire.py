"""Carry outcomes out of the sandbox as JSON. What comes back is data, and is not trusted."""

import json
import zlib
from base64 import b64decode, b64encode
from typing import Any

import numpy as np

from topiclab.course.diagnosis import FAULTS
from topiclab.course.observer import Outcome

MOST_BYTES = 200 * 10**6  # in one unpacked array


def encode(outcomes: list[Outcome]) -> bytes:
    return json.dumps([[_encode(o.value), o.fault, o.detail] for o in outcomes]).encode()


def decode(line: bytes, n_cases: int) -> list[Outcome]:
    """Return one outcome a case. A single outcome with a fault stands for them all."""
    try:
        listed = json.loads(line)
        if len(listed) > n_cases or any(
            fault not in ("", "blank", *FAULTS) for _, fault, _ in listed
        ):
            raise ValueError("not what was asked for")
        outcomes = [
            Outcome(_decode(value), fault, str(detail)[:500]) for value, fault, detail in listed
        ]
        return outcomes + [Outcome(None, outcomes[0].fault, outcomes[0].detail)] * (
            n_cases - len(outcomes)
        )
    except Exception:
        return [Outcome(None, "stopped", "It crashed, or its results could not be read.")] * n_cases


def _encode(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        if value.dtype.kind == "U":
            return {"text": value.tolist()}
        return {
            "shape": value.shape,
            "numbers": b64encode(zlib.compress(value.tobytes(), 1)).decode(),
        }
    return None if value is None else [_encode(part) for part in value]


def _decode(value: Any, depth: int = 0) -> Any:
    if isinstance(value, list) and len(value) <= 8 and depth < 2:
        return tuple(_decode(part, depth + 1) for part in value)
    if value is None:
        return None
    if "text" in value:
        return np.array(value["text"], dtype="U100")
    numbers = zlib.decompressobj().decompress(b64decode(value["numbers"]), MOST_BYTES // 8**depth)
    return np.frombuffer(numbers).reshape(value["shape"])
