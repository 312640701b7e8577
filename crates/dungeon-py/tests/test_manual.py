"""The examples in the docstrings and in the manual."""

import doctest
import json
import re
from pathlib import Path

import dungeon3d
import matplotlib
import nibabel
import numpy as np
import pytest
import rasterio
import zarr
from dungeon3d import _chunks, _grid


@pytest.mark.parametrize("module", [dungeon3d, _chunks, _grid])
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


def test_readme(run):
    names = run("../crates/dungeon-py/README.md")
    assert np.isfinite(names["costs"][tuple(names["road"].T)]).all() and Path("road.png").exists()
    assert names["length"] == pytest.approx(names["field"][names["right"]].min()) == names["table"][2]["shortest"]


def test_chunks(run):
    costs = run("chunks.md")["costs"].compute()
    assert np.array_equal(zarr.open_array("field.zarr")[:], dungeon3d.distance_field(costs, (100, 100), weighted=True, connectivity=8))


def test_python(run):
    nibabel.save(nibabel.Nifti1Image(np.ones((30, 30, 10), "u1"), np.diag([0.66, 0.66, 3, 1])), "vessels.nii.gz")
    names = run("python.md")
    assert names["length"] > 0 and Path("route.png").exists()
    assert names["kilometres"] == pytest.approx(54.755, abs=1e-3)
    cells = names["cells"]
    assert np.array_equal(names["rows"], [names["grid"].distances(cell, cells) for cell in cells])


def test_costs(run):
    names = run("costs.md")
    assert names["minutes"].tolist() == [[5.0, 7.0, 5.0, 3.0, 1.0]]
    shortest, centreline = (names["clearance"][tuple(names[name].T)] for name in ("shortest", "centreline"))
    assert shortest.min() == 1 and centreline.min() > 5
    assert Path("centreline.png").exists()


def test_routes(run):
    names = run("routes.md")
    assert len(names["lines"]) <= 6 < len(names["staircase"])
    assert (names["agents"] == names["goal"]).all()
    assert names["nearest"][[5, 10, 15], [5, 20, 33]].tolist() == [7, 0, 9]
    assert Path("straight.png").exists() and Path("flow.png").exists()


def test_recipes(run):
    # The stored 4 is a cost of 2, and a lake lies between the first two sites.
    stored = np.full((100, 100), 4, "u1")
    stored[:60, 48:52] = 255
    place = {"crs": "EPSG:32632", "transform": rasterio.Affine(30, 0, 400_000, 0, -30, 5_003_000)}
    with rasterio.open("costs.tif", "w", "GTiff", 100, 100, 1, dtype="uint8", nodata=255, **place) as file:
        file.write(stored, 1)
        file.scales = [0.5]
    names = run("recipes.md")
    assert names["cells"].tolist() == [[16, 16], [16, 83], [83, 50]]
    with rasterio.open("field.tif") as field, rasterio.open("allocation.tif") as allocation, rasterio.open("corridor.tif") as corridor:
        assert (field.crs, field.transform) == tuple(place.values())
        assert field.read(1)[16, 26] == 600 and field.read(1, masked=True).mask[0, 50]
        assert allocation.read(1)[[0, 0, 99, 0], [0, 99, 50, 50]].tolist() == [1, 2, 3, 0]
        assert corridor.read(1)[[60, 99], 50].tolist() == [1, 0]
    lines = [feature["geometry"]["coordinates"] for feature in json.loads(Path("routes.geojson").read_text())["features"]]
    assert len(lines) == 2 and lines[0][0] == pytest.approx([7.7340, 45.1689], abs=1e-3)
    for site in [(399_990, 5_001_000), (401_500, 5_002_900)]:
        with pytest.raises(ValueError, match="site"):
            names["cell_of"](site)
    assert (names["agents"] == names["goal"]).all(axis=1).sum() == 1
    assert [len(route) for route in names["routes"]] == [56, 71, 91]
    assert names["branch"][25, 30] == 0 and names["branch"][35, 60] == 1
    assert (names["point"][:, 0] < 15).all() and (names["body"][:, 0] > 40).any()
    assert len(names["closest"]) == 4 and names["route"][-1].tolist() == [10, 67]
    assert Path("field.png").exists()
