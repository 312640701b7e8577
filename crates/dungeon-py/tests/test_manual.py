"""The examples in the docstrings and in the manual."""

import doctest
import re
from pathlib import Path

import dungeon3d
import matplotlib
import nibabel
import numpy as np
import pytest
from dungeon3d import _grid


@pytest.mark.parametrize("module", [dungeon3d, _grid])
def test_docstrings(module):
    failed, tried = doctest.testmod(module)
    assert failed == 0 < tried


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the Python of a page, and gives its variables."""
    matplotlib.use("Agg")
    monkeypatch.chdir(tmp_path)

    def run_page(name):
        page, names = (Path(__file__).parents[3] / "docs" / name).read_text(), {"__name__": "__main__"}
        for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
            exec(block, names)  # noqa: S102
        return names

    return run_page


def test_python(run):
    nibabel.save(nibabel.Nifti1Image(np.ones((30, 30, 10), "u1"), np.diag([0.66, 0.66, 3, 1])), "vessels.nii.gz")
    names = run("python.md")
    assert names["length"] > 0 and Path("route.png").exists()
    assert names["kilometres"] == pytest.approx(54.755, abs=1e-3)
    cells = names["cells"]
    assert np.array_equal(names["rows"], [names["grid"].distances(cell, cells) for cell in cells])


def test_costs(run):
    names = run("costs.md")
    assert np.isfinite(names["costs"][tuple(names["road"].T)]).all()
    shortest, centreline = (names["clearance"][tuple(names[name].T)] for name in ("shortest", "centreline"))
    assert shortest.min() == 1 and centreline.min() > 5
    assert Path("road.png").exists() and Path("centreline.png").exists()


def test_recipes(run):
    names = run("recipes.md")
    assert [len(route) for route in names["routes"]] == [56, 71, 91]
    assert names["branch"][25, 30] == 0 and names["branch"][35, 60] == 1
    assert (names["point"][:, 0] < 15).all() and (names["body"][:, 0] > 40).any()
    assert names["closest"].tolist() == [10, 39] and names["route"][-1].tolist() == [10, 39]
    assert Path("field.png").exists()
