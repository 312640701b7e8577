"""Has GDAL write the maps in this folder, through rasterio.

Each is 3 by 4 cells that cost 2, with a pond in the middle of the first two rows.
In those named pond*, a cell is 40 m high and 30 m wide, and the corner is at 400 km east and
5,000 km north in UTM zone 32.
"""

from pathlib import Path
from typing import Any

import numpy as np
import rasterio
import rasterio.shutil
from numpy.typing import NDArray
from rasterio import Affine
from rasterio.control import GroundControlPoint

HERE = Path(__file__).parent
LAND = np.array([[1, 0, 0, 1], [1, 0, 0, 1], [1, 1, 1, 1]], bool)
COSTS = np.where(LAND, 2, 9).astype("u1")
PLACE = Affine(30, 0, 400_000, 0, -40, 5_000_000)
ANGLES = Affine(0.5, 0, 10, 0, -0.25, 50)


def write(name: str, values: NDArray[Any] = COSTS, line: tuple[float, float] | None = None, **options: Any) -> None:
    options = {"crs": "EPSG:32632", "transform": PLACE, "nodata": 9} | options
    with rasterio.open(HERE / f"{name}.tif", "w", "GTiff", 4, 3, 1, dtype=values.dtype, **options) as file:
        if "point" in name:
            file.update_tags(AREA_OR_POINT="Point")
        if "mask" in name:
            file.write_mask(LAND)
        if line:
            file.scales = [line[0]]
            file.offsets = [line[1]]
        file.write(values, 1)


def copy(source: str, name: str, driver: str, **options: str) -> None:
    rasterio.shutil.copy(HERE / f"{source}.tif", HERE / name, driver=driver, **options)


def write_ponds() -> None:
    stored = np.where(LAND, 23, 9).astype("i2")
    write("pond")
    write("pond-zstd", COSTS.astype("f4"), compress="zstd", predictor=3)
    write("pond-point")
    write("pond-scaled", stored, (0.1, -0.3))
    write("pond-heights", stored, (-1, 25), crs="EPSG:32632+5773")
    write("pond-rounded-nodata", np.where(LAND, 2, -9999.002), nodata=-9999)
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False):
        write("pond-mask", np.where(LAND, 2, -1).astype("f4"), nodata=None)
    copy("pond-scaled", "pond-baseline.tif", "GTiff", profile="BASELINE")
    copy("pond", "pond-picture.png", "PNG", worldfile="YES")
    copy("pond", "pond-bitmap.bmp", "BMP", worldfile="YES")
    copy("pond-scaled", "pond-text.asc", "AAIGrid")


def write_other_places() -> None:
    write("turned", transform=Affine.rotation(25) * PLACE)
    write("sheared", transform=PLACE * Affine.shear(5, 0))
    write("feet", crs="EPSG:2263")
    write("mollweide", crs="ESRI:54009")
    write("degrees", crs="EPSG:4326", transform=ANGLES)
    write("degrees-point", crs="EPSG:4326", transform=ANGLES)
    write("degrees-turned", crs="EPSG:4326", transform=ANGLES * Affine.rotation(25))
    write("grads", crs="EPSG:4807", transform=Affine.scale(10 / 9) * ANGLES)
    write("poles", crs="EPSG:4326", transform=Affine(90, 0, -45, 0, -90, 135))
    write("mars", crs="IAU_2015:49900", transform=ANGLES)
    write("other-pole", crs="+proj=ob_tran +o_proj=longlat +o_lat_p=40 +R=6371229", transform=ANGLES)
    write("no-system", crs=None, transform=ANGLES)
    write("gcps", transform=None, gcps=[GroundControlPoint(n // 2, n % 2, 7 * n, n * n) for n in range(4)])
    copy("degrees", "degrees-text.asc", "AAIGrid")
    copy("mars", "mars-text.asc", "AAIGrid")


if __name__ == "__main__":
    write_ponds()
    write_other_places()
