"""Rebuild the bundled Fashion-MNIST sample: the first 200 test images of each class.

Usage: python tools/build_fashion_mnist.py [FOLDER]

FOLDER holds the original files. Debian's dataset-fashion-mnist puts them in the default one.
"""

import gzip
import sys
from pathlib import Path

import numpy as np

from topiclab.datasets.bundled import DATA


def main(folder: str = "/usr/share/datasets/fashion-mnist") -> None:
    def read(name: str, header: int) -> np.ndarray:
        return np.frombuffer(gzip.decompress(Path(folder, name).read_bytes()), "u1", offset=header)

    images = read("t10k-images-idx3-ubyte.gz", 16).reshape(-1, 28 * 28)
    labels = read("t10k-labels-idx1-ubyte.gz", 8)
    keep = np.sort(np.concatenate([np.flatnonzero(labels == c)[:200] for c in range(10)]))
    np.savez_compressed(DATA / "fashion_mnist.npz", images=images[keep], labels=labels[keep])


if __name__ == "__main__":
    main(*sys.argv[1:])
