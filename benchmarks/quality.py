"""Default LDA against tomotopy after 1,000 sweeps, at K = 50: perplexity and coherence.

Usage: python -m benchmarks.quality
"""

import topiclab as tl
from benchmarks import corpora
from benchmarks.lda import SWEEPS, Field

if __name__ == "__main__":
    for name in ("ap", "kos", "sotu"):
        field = Field(corpora.load(name), 50)
        ours = tl.LDA(50, random_state=0).fit(field.X)
        theirs = tl.Topics(field.tomotopy(0).fit(SWEEPS))
        for label, model in {"topiclab": ours, "tomotopy": theirs}.items():
            npmi = tl.coherence(model, field.X).mean()
            print(
                f"{name}, {label}: perplexity {field.loss(model.components_):.0f}, NPMI {npmi:.3f}"
            )
