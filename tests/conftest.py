import os
import shutil

import matplotlib
import numpy as np
import pytest
from hypothesis import settings

import topiclab as tl
from topiclab.datasets.archives import data_folder

matplotlib.use("agg")
settings.register_profile("quick", max_examples=15, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def need():
    """Skip for want of a tool, except in CI, which must have them all."""

    def need(present, what):
        if not present:
            (pytest.fail if os.environ.get("TOPICLAB_NO_SKIPS") else pytest.skip)(f"needs {what}")
        return present

    return need


@pytest.fixture(scope="session")
def research_corpora(need):
    names = ("ap.tgz", "med.tar.gz", "cran.tar.gz")
    need(all((data_folder() / name).exists() for name in names), "AP, MED and Cranfield")


@pytest.fixture(scope="module")  # its event loop must end before notebooks run in this process
def browser(need):
    from playwright.sync_api import sync_playwright

    found = [*filter(None, map(shutil.which, ["chromium", "google-chrome", "chromium-browser"]))]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=need(found, "Chromium")[0])


@pytest.fixture(scope="session")
def blocks():
    """500 documents, each of 30 even draws from one of 5 separate blocks of 20 words."""
    beta = np.repeat(np.eye(5), 20, axis=1) / 20
    return tl.datasets.sample_mixture(np.full(5, 0.2), beta, 500, 30, random_state=0)


@pytest.fixture(scope="session")
def speeches():
    return tl.datasets.state_of_the_union()
