"""Is the clustering any good? Each measure has `value`, `coverage` and `explain()`."""

from .algorithms.measures.chance import hopkins, hopkins_ratio, significance
from .algorithms.measures.classes import (
    entropy,
    error_rate,
    f_measure,
    hierarchical_f,
    nmi,
    precision,
    purity,
    recall,
)
from .algorithms.measures.cohesion import cohesion, separation
from .algorithms.measures.correlations import cophenetic_correlation, similarity_correlation
from .algorithms.measures.dunn import dunn
from .algorithms.measures.pairs import adjusted_rand, class_correlation, jaccard, rand
from .algorithms.measures.prototypes import calinski_harabasz, i_index, ssb, sse, tss, xie_beni
from .algorithms.measures.silhouette import silhouette

accuracy = purity

__all__ = [
    # Against known classes: (labels, classes), or a table of counts.
    "entropy", "purity", "accuracy", "error_rate", "nmi", "precision", "recall", "f_measure",
    "hierarchical_f", "rand", "adjusted_rand", "jaccard", "class_correlation",
    # From the data alone: (data, labels), or a run.
    "sse", "ssb", "tss", "cohesion", "separation", "silhouette", "calinski_harabasz", "dunn",
    "i_index", "xie_beni", "similarity_correlation", "cophenetic_correlation",
    # Against chance.
    "hopkins", "hopkins_ratio", "significance",
]  # fmt: skip
