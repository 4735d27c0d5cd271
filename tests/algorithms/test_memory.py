"""Peak memory of a fresh process, imports included."""

import subprocess
import sys
from pathlib import Path

import pytest

JOBS = {
    "LDOF": "run = ct.ldof(random((100_000, 2)), 20)",
    "hierarchy": "run = ct.agglomerative(random((5_000, 2)), 'ward')",
    "silhouette and Dunn": "run = ct.kmeans(random((20_000, 2)), 5)\n"
    "ct.measures.silhouette(run).explain(), ct.measures.dunn(run).explain()",
    "all within Eps": "run = ct.dbscan(random((20_000, 2)), 2, 5); assert not run.labels.any()",
    "identical, DBSCAN": "run = ct.dbscan(np.ones((20_000, 2)), 1, 5); assert run.core.all()",
    "identical, OF1": "run = ct.distance_outliers(np.ones((20_000, 2)), 5)",
    "identical, OF2": "run = ct.density_outliers(np.ones((20_000, 2)), 5)",
    "wide": "run = ct.mahalanobis_outliers(random((60, 20_000))); ct.plot(run)",
}
SCRIPT = """
import numpy as np, clustutor as ct
random = np.random.default_rng(0).random
{}
str(run), str(run.explain()), str(run.explain("X5")), run.table()
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="reads Linux's /proc")
@pytest.mark.parametrize("job", JOBS)
def test_under_500_mb(job):
    assert int(subprocess.check_output([sys.executable, "-c", SCRIPT.format(JOBS[job])])) < 500_000
