"""Find or download the archive of a research corpus, and check what is in it."""

import hashlib
import os
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pooch


class Archive(NamedTuple):
    """Where an archive comes from, and the SHA-256 of each file that is needed from it.

    The files are checked and not the archive, because mirrors repack it.
    """

    url: str
    checksums: dict[str, str]


def data_folder() -> Path:
    """Return the folder that TOPICLAB_DATA names, or else the user's cache folder."""
    return Path(os.environ.get("TOPICLAB_DATA") or pooch.os_cache("topiclab")).expanduser()


def read_archive(archive: Archive) -> dict[str, str]:
    """Return the text of each needed file, downloading the archive first if it is not here."""
    path = data_folder() / archive.url.rsplit("/", 1)[-1]
    if path.exists():
        try:
            return _checked_files(path, archive)
        except ValueError as error:
            raise ValueError(f"{path} {error}. Delete it, or get it from {archive.url}.") from error

    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as scratch:  # a bad download is never kept
        download = Path(scratch) / path.name
        try:
            pooch.HTTPDownloader()(archive.url, download, None)
            files = _checked_files(download, archive)
        except (OSError, ValueError) as error:
            raise OSError(
                f"Could not download {archive.url}: it {_reason(error)}. Get {path.name} another "
                f"way and put it in {path.parent}, or set TOPICLAB_DATA to a folder that has it."
            ) from error
        download.replace(path)
    return files


def _reason(error: Exception) -> str:
    return str(error) if isinstance(error, ValueError) else "did not arrive"


def _checked_files(path: Path, archive: Archive) -> dict[str, str]:
    try:
        with tarfile.open(path) as tar:
            wanted = (m for m in tar if Path(m.name).name in archive.checksums)
            files = {Path(m.name).name: f.read() for m in wanted if (f := tar.extractfile(m))}
    except (tarfile.TarError, EOFError) as error:
        raise ValueError("is cut short or damaged") from error
    for name, checksum in archive.checksums.items():
        if hashlib.sha256(files.get(name, b"")).hexdigest() != checksum:
            raise ValueError(f"has no {name} with the expected checksum")
    return {name: content.decode("latin-1") for name, content in files.items()}
