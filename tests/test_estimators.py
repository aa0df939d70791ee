"""What every model promises."""

import subprocess
import sys
import tracemalloc
import warnings

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import topiclab as tl

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

TOPIC_MODELS = [
    tl.Unigram(),
    tl.MixtureOfUnigrams(2),
    tl.MixtureOfUnigrams(2, inference="collapsed"),
    tl.PLSA(2),
    tl.PLSA(2, tempered=False),
    tl.CoClustering(2),
    *(tl.LDA(2, inference=method) for method in ("cvb0", "variational", "online", "gibbs")),
]
MODELS = [
    *TOPIC_MODELS,
    tl.NMF(2),
    tl.NMF(2, loss="kl"),
    tl.VectorQuantizer(2),
    tl.LSI(2),
    tl.PCA(2),
    tl.ExponentialFamilyPCA(2),
    tl.ExponentialFamilyPCA(2, family="gaussian"),
    tl.KernelPCA(2),
    tl.RandomProjection(2),
    tl.GreedySelection(2),
    tl.CX(2),
]
every_model = pytest.mark.parametrize("model", MODELS, ids=repr)
every_topic_model = pytest.mark.parametrize("model", TOPIC_MODELS, ids=repr)


def quick(model, **settings):
    wanted = {"random_state": 0, "max_iter": 12, **settings}
    return clone(model).set_params(**{k: v for k, v in wanted.items() if k in model.get_params()})


class RoundedGibbs(tl.LDA):
    """scikit-learn's checks feed fractions, which Gibbs sampling rightly refuses."""

    def _fit(self, X):
        super()._fit(X.ceil())


class ClippedBernoulli(tl.ExponentialFamilyPCA):
    """The checks also feed numbers above 1, which the Bernoulli family rightly refuses."""

    def _check_matrix(self, X):
        X = super()._check_matrix(X)
        return X.tanh() if sparse.issparse(X) else np.tanh(X)


CHECKED = [m for m in MODELS if getattr(m, "inference", "") != "gibbs"]
CHECKED += [RoundedGibbs(2, inference="gibbs"), ClippedBernoulli(2, family="bernoulli")]


@parametrize_with_checks([quick(model, max_iter=5) for model in CHECKED])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@every_model
def test_corpus_sparse_and_dense_input_agree(model, blocks):
    corpus = blocks.corpus[:80]
    results = [
        quick(model).fit_transform(X) for X in (corpus, corpus.counts, corpus.counts.toarray())
    ]
    np.testing.assert_array_equal(results[0], results[1])
    np.testing.assert_allclose(results[0], results[2], atol=1e-5)


@every_model
def test_a_row_is_transformed_alike_alone_and_in_a_batch(model, blocks):
    fitted = quick(model, n_components=4).fit(blocks.corpus)
    batch = fitted.transform(blocks.corpus)
    for d in (0, 7, 499):
        np.testing.assert_allclose(fitted.transform(blocks.corpus[d])[0], batch[d], atol=1e-9)


@every_model
def test_the_number_of_threads_changes_nothing(model, speeches, monkeypatch):
    monkeypatch.setattr("topiclab.core.threads.LEAST_WORK", 1000)  # so that all work is shared
    X = speeches.counts[::10][:, : 300 if isinstance(model, tl.ExponentialFamilyPCA) else None]
    results = []
    for threads in (1, 2, 5):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        results.append(quick(model, n_components=6, max_iter=6).fit_transform(X))
    np.testing.assert_array_equal(results[0], results[1])
    np.testing.assert_array_equal(results[0], results[2])


@every_model
@pytest.mark.parametrize(
    ("X", "cause"),
    [
        ([[1, np.nan], [1, 2]], "NaN"),
        (np.zeros((3, 3)), "all zeros"),
        (np.zeros((0, 3)), "0 sample"),
    ],
)
def test_bad_matrices_are_refused_by_name(model, X, cause):
    with pytest.raises(ValueError, match=cause):
        quick(model).fit(X)


@pytest.mark.parametrize("model", [*TOPIC_MODELS, tl.NMF(2), tl.ExponentialFamilyPCA(2)], ids=repr)
def test_negative_input_is_refused(model):
    with pytest.raises(ValueError, match="Negative"):
        quick(model).fit([[1, -1], [2, 3]])


@pytest.mark.parametrize(
    "make", [tl.LSI, tl.PCA, tl.CX, tl.GreedySelection, tl.KernelPCA, tl.VectorQuantizer]
)
def test_too_many_components_are_refused(make):
    with pytest.raises(ValueError, match="n_components=7 is more than X has"):
        make(7).fit(tl.datasets.toy())


@pytest.mark.parametrize(
    "settings",
    [
        {"n_components": 0},
        {"n_components": 2.5},
        {"alpha": -1},
        {"eta": 0},
        {"tol": -1},
        {"inference": "x"},
        {"init": "x"},
    ],
)
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        tl.LDA(**settings).fit(tl.datasets.toy())


def test_text_is_refused_with_the_way_to_count_it():
    with pytest.raises(TypeError, match="from_texts"):
        tl.LDA().fit(["oak elm", "cod eel"])


def test_a_failed_fit_leaves_the_model_as_it_was():
    model = tl.LSI(2).fit(tl.datasets.toy())
    before = model.transform(tl.datasets.toy())
    with pytest.raises(ValueError):
        model.fit(np.ones((1, 9)))
    np.testing.assert_array_equal(model.transform(tl.datasets.toy()), before)
    with pytest.raises(NotFittedError):
        tl.LSI(2).top_words()


@every_topic_model
@pytest.mark.parametrize("case", ["long", "many topics", "tiny priors", "empty row", "one word"])
def test_extremes_give_finite_distributions(model, case, blocks):
    X = blocks.corpus.counts[:20].toarray()
    X[0] *= {"long": 3400, "empty row": 0}.get(case, 1)
    X = X.sum(axis=1, keepdims=True) if case == "one word" else X
    settings = {"many topics": {"n_components": 300}, "tiny priors": {"alpha": 1e-6, "eta": 1e-6}}
    fitted = quick(model, **settings.get(case, {})).fit(X)
    for P in (fitted.components_, fitted.transform(X)):
        assert np.isfinite(P).all() and P.min() >= 0
        np.testing.assert_allclose(P.sum(axis=1), 1)


@pytest.mark.parametrize("model", [m for m in TOPIC_MODELS if "gibbs" not in repr(m)], ids=repr)
def test_fractional_counts_are_accepted(model, blocks):
    theta = quick(model).fit_transform(tl.tfidf(blocks.corpus))
    np.testing.assert_allclose(theta.sum(axis=1), 1)


@pytest.mark.parametrize(
    ("model", "sign"),
    [
        (tl.MixtureOfUnigrams(3, init="random"), 1),
        (tl.PLSA(3, tempered=False, init="random"), 1),
        (tl.PLSA(3), 1),
        (tl.CoClustering(3), -1),
        (tl.CoClustering(3, weighted=False), -1),
        (tl.NMF(3, init="random"), -1),
        (tl.NMF(3, solver="multiplicative"), -1),
        (tl.NMF(3, loss="kl", init="random"), -1),
        (tl.VectorQuantizer(3), -1),
        (tl.ExponentialFamilyPCA(3), -1),
    ],
    ids=repr,
)
@given(seed=st.integers(0, 10**6))
def test_the_objective_never_worsens(model, sign, seed):
    X = np.random.default_rng(seed).poisson(0.8, (12, 9))
    history = np.array(quick(model, random_state=seed, tol=0).fit(X).history_)
    assert (sign * np.diff(history)).min() > -1e-9 * np.abs(history).max()


@pytest.mark.parametrize("model", [tl.PLSA(200, tempered=False), tl.NMF(200, loss="kl")], ids=repr)
def test_no_array_of_nonzeros_by_topics_is_made(model):
    X = sparse.csr_array(np.random.default_rng(0).poisson(1.0, (400, 400)))
    quick(model, max_iter=1).fit(X)
    tracemalloc.start()
    quick(model, max_iter=2).fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nnz * 200 * 8 / 5


def test_new_documents_are_matched_by_word():
    model = tl.LDA(2, random_state=0).fit(toy := tl.datasets.toy())
    other = tl.Corpus.from_texts(["aardvark loan tax tax"])
    np.testing.assert_array_equal(
        model.transform(other), model.transform(toy.encode(["tax loan tax"]))
    )


def test_a_corpus_goes_through_a_grid_search(blocks):
    pipeline = make_pipeline(quick(tl.LDA()), LogisticRegression())
    search = GridSearchCV(pipeline, {"lda__n_components": [2, 5]}, cv=2, error_score="raise")
    search.fit(blocks.corpus, blocks.theta.argmax(axis=1))
    assert search.best_params_ == {"lda__n_components": 5} and search.best_score_ > 0.99


def test_a_grid_search_needs_no_scorer(blocks):
    search = GridSearchCV(tl.LDA(random_state=0), {"n_components": [2, 5]}, cv=2)
    assert search.fit(blocks.corpus).best_params_ == {"n_components": 5}
    assert 20 < np.exp(-search.best_score_) < 23


@pytest.mark.parametrize(
    "model", [m for m in MODELS if hasattr(m, "tol") and "gibbs" not in repr(m)], ids=repr
)
def test_an_unfinished_fit_warns_and_a_finished_one_does_not(model, blocks):
    with pytest.warns(ConvergenceWarning, match="max_iter=2"):
        quick(model, max_iter=2).fit(blocks.corpus[:100])
    with warnings.catch_warnings(action="error"):
        quick(model, max_iter=model.max_iter).fit(blocks.corpus[:100])


@every_model
def test_huge_counts_get_a_right_answer_or_a_refusal(model):
    X = np.kron(np.eye(2), [[3, 1], [2, 1], [3, 2]])
    with pytest.raises(ValueError, match="the limit is 1e.15"):
        quick(model).fit(1e40 * X)
    if getattr(model, "inference", None) in ("cvb0", "gibbs") or isinstance(model, tl.PLSA):
        model = quick(model, tempered=True)
        with pytest.raises(ValueError, match="the limit is|takes counts up to"):
            model.fit(1e9 * X)
        return
    W = quick(model, max_iter=100).fit_transform(1e9 * X)
    assert np.isfinite(W).all()
    if W.shape[1] == 2 and model in TOPIC_MODELS:
        np.testing.assert_allclose(np.sort(W[[0, 3]]), [[0, 1], [0, 1]], atol=1e-6)
        assert W[0].argmax() != W[3].argmax()


def test_scores_that_visit_every_token_refuse_billions():
    for score in (tl.perplexity, tl.left_to_right_perplexity):
        with pytest.raises(ValueError, match="visits every token"):
            score(tl.Topics([[1, 1]]), [[3e9, 1]])


def test_importing_leaves_out_the_slow_libraries():
    code = "import sys; from topiclab import LDA; assert 'matplotlib' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
