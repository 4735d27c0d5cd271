"""Is the clustering any good? Each measure has a `value` and an `explain()`."""

from .chance import Hopkins, HopkinsRatio, Significance
from .classes import Entropy, ErrorRate, FMeasure, HierarchicalF, Precision, Purity, Recall
from .correlations import CopheneticCorrelation, SimilarityCorrelation
from .pairs import ClassCorrelation, Jaccard, Rand
from .pairwise import Cohesion, Dunn, Separation, Silhouette
from .prototypes import SSB, SSE, TSS, CalinskiHarabasz, IIndex, XieBeni

# Against known classes: (labels, classes), or a table of counts.
entropy, purity, accuracy, error_rate = Entropy, Purity, Purity, ErrorRate
precision, recall, f_measure, hierarchical_f = Precision, Recall, FMeasure, HierarchicalF
rand, jaccard, class_correlation = Rand, Jaccard, ClassCorrelation

# From the data alone: (data, labels), or a run.
sse, ssb, tss, cohesion, separation = SSE, SSB, TSS, Cohesion, Separation
silhouette, calinski_harabasz, dunn = Silhouette, CalinskiHarabasz, Dunn
i_index, xie_beni = IIndex, XieBeni
similarity_correlation, cophenetic_correlation = SimilarityCorrelation, CopheneticCorrelation

# Against chance.
hopkins, hopkins_ratio, significance = Hopkins, HopkinsRatio, Significance
