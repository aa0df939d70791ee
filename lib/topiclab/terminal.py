"""Print the commands' messages, wherever their output has been sent."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer


def say(message: str, *, error: bool = False) -> None:
    """Print, with control characters made harmless and unencodable ones spelled out."""
    stream = sys.stderr if error else sys.stdout
    if stream is None:  # it was closed before we began
        return
    harmless = "".join(c if c.isprintable() or c == "\n" else "?" for c in message)
    encoded = harmless.encode(stream.encoding, "backslashreplace")
    try:
        print(encoded.decode(stream.encoding), file=stream, flush=True)
    except OSError:  # the reader has gone, as `head` does, but the results are still wanted
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())


@contextmanager
def plain_messages() -> Iterator[None]:
    """Show warnings and bad input as sentences, with no traceback."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: say(f"Note: {message}")
        try:
            yield
        except (ValueError, OSError) as error:
            say(f"Error: {error}", error=True)
            raise typer.Exit(1) from error
