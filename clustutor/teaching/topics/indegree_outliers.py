"""The graph-based detector."""

from ...algorithms.outliers.indegree_outliers import indegree_outliers
from ..mistakes import WRONG_METRICS
from ..topic import Topic
from .neighbours import neighbour_asks
from .plain import score_parts, sorted_upward

TOPICS = [
    Topic([indegree_outliers], neighbour_asks, score_parts, WRONG_METRICS, causes=sorted_upward)
]
