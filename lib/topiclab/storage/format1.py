"""Models saved in format 1, which had separate attributes where there is now a `Topics`."""

from typing import Any

import numpy as np
from scipy import sparse

from topiclab.core.arrays import Vector
from topiclab.core.base import Model
from topiclab.core.folding import FoldIn
from topiclab.core.topic_model import TopicModel
from topiclab.core.topics import Rule, Topics
from topiclab.factorization.coclustering import BestBlock
from topiclab.factorization.nmf import BestWeights
from topiclab.topics.lda.variational import MeanField
from topiclab.topics.mixture import OneTopicEach
from topiclab.topics.plsa import Tempered


def upgraded(model: Model, fitted: dict[str, Any]) -> dict[str, Any]:
    """Return the fitted attributes in today's form. Format 1 kept no counting rules."""
    if (columns := fitted.pop("feature_names_in_", None)) is not None:
        fitted["vocabulary_"] = columns
    if not isinstance(model, TopicModel):
        return fitted | {"lexicon_": None}

    beta, settings = fitted.pop("components_"), {"model": type(model).__name__}
    settings |= model.get_params()
    sizes, rule = _take_sizes_and_rule(fitted, settings, len(beta))
    topics = Topics(beta).replace(
        fitted=beta,
        sizes=sizes,
        rule=rule,
        vocabulary_=fitted.pop("vocabulary_"),
        _names=fitted.pop("names_"),
        _settings=settings,
    )
    return fitted | {"topics_": topics}


def _take_sizes_and_rule(
    fitted: dict[str, Any], settings: dict[str, Any], K: int
) -> tuple[Vector, Rule]:
    match settings["model"]:
        case "LDA":
            sizes, alpha = fitted.pop("counts_").sum(axis=1), fitted.pop("alpha_")
            prior_totals = np.full(K, fitted["eta_"] * fitted["n_features_in_"])
            if (seeds := fitted["seed_counts_"]) is not None:
                prior_totals += seeds.sum(axis=1)
                fitted["seed_counts_"] = sparse.csr_array(seeds)
            is_variational = settings["inference"] == "variational"
            return sizes, MeanField(alpha, prior_totals) if is_variational else FoldIn(alpha)
        case "PLSA":
            return fitted.pop("weights_"), Tempered(fitted.pop("tau_"))
        case "MixtureOfUnigrams":
            return fitted.pop("weights_"), OneTopicEach()
        case "CoClustering":
            M, columns, b = map(fitted.pop, ["block_means_", "column_labels_", "word_weights_"])
            sizes = np.bincount(fitted["row_labels_"], minlength=K)
            return sizes, BestBlock(M, columns, b, settings["weighted"])
        case "NMF":  # the sizes were not saved, so merged topics count equally
            return np.ones(K), BestWeights(settings["loss"])
        case _:
            return np.ones(1), FoldIn(alpha=np.ones(1))
