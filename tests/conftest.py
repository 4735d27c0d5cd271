import matplotlib
import pytest

import clustutor as ct

matplotlib.use("Agg")


@pytest.fixture
def table():
    return ct.load("table-10-10")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    import matplotlib.pyplot as plt

    plt.close("all")
