"""Every public function and class has an example, and it does what it shows."""

import doctest
import inspect

import matplotlib.pyplot as plt
import pytest

import topiclab as tl

DOWNLOADED = {"associated_press", "med", "cranfield", "Collection"}


def public(module):
    own = [n for n, o in vars(module).items() if getattr(o, "__module__", "") == module.__name__]
    for name in getattr(module, "__all__", own):
        found = getattr(module, name)
        if inspect.ismodule(found):
            yield from public(found)
        elif callable(found) and not name.startswith("_"):
            yield found


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
@pytest.mark.parametrize("thing", list(public(tl)), ids=lambda thing: thing.__name__)
def test_the_example(thing, tmp_path, monkeypatch, request):
    if thing.__name__ in DOWNLOADED:
        request.getfixturevalue("research_corpora")
    monkeypatch.chdir(tmp_path)
    names = dict(vars(inspect.getmodule(thing)))  # as `python -m doctest` would give it
    example = doctest.DocTestParser().get_doctest(thing.__doc__, names, thing.__name__, None, 0)
    with plt.rc_context():
        failed, attempted = doctest.DocTestRunner(verbose=False).run(example)
    plt.close("all")
    assert attempted and not failed
