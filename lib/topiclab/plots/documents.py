"""A document's text, with each word coloured by its likeliest topic."""

from html import escape

from IPython.display import HTML

from topiclab.core.base import Model
from topiclab.core.colours import colour
from topiclab.evaluation.interpretation import proportions, word_marker
from topiclab.text.corpus import Corpus


def document(model: Model, corpus: Corpus, d: int) -> HTML:
    """Return document d for a notebook to display, followed by a key to its topics."""
    theta = proportions(model, corpus[d])[0][0]
    pieces = word_marker(model, corpus)(d, theta)
    words = model.top_words(5).to_numpy()
    key = (
        f"<li>{_marked(f'topic {model.topic_index[k]}', k)} ({theta[k]:.0%}): "
        f"{escape(', '.join(map(str, words[k])))}</li>"
        for k in sorted({k for _, k in pieces if k is not None}, key=lambda k: -theta[k])
    )
    text = (escape(s) if k is None else f"{_marked(s, k)}<sub>{k}</sub>" for s, k in pieces)
    # The two classes stop MathJax from reading a document's dollar signs as mathematics.
    return HTML(
        '<div class="tex2jax_ignore mathjax_ignore">'
        f'<p style="line-height:1.8;max-width:46em">{"".join(text)}</p>'
        f"<ul>{''.join(key)}</ul></div>"
    )


def _marked(text: str, k: int) -> str:
    return f'<span style="background:{colour(k)}55;border-radius:3px">{escape(text)}</span>'
