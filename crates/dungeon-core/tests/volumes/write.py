"""Writes the volumes in this folder with NumPy, tifffile and Pillow.

Cell (l, r, c) is rock if (7l + 3r + c*c) % 5 < 2. Rock is stored as 0 and open cells as 1 in
files of one bit, and as 100 or 101 in all others. The tests expect exactly that,
or nearly that of JPEG.
Files named refuse-* must be refused.
"""

from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

HERE = Path(__file__).parent


def main() -> None:
    level, row, column = np.indices((2, 18, 67))
    is_open = (7 * level + 3 * row + column * column) % 5 >= 2
    values = is_open * (100 + column % 2)
    grey = values.astype("u1")

    for name in ["u1", "i1", "<u2", ">i2", ">u4", "<i4", ">u8", "<i8", "<f2", ">f4", "<f8"]:
        stem = name.replace("<", "le-").replace(">", "be-")
        np.save(HERE / f"{stem}.npy", values[:, :3].astype(name))
    np.save(HERE / "bool.npy", is_open)
    np.save(HERE / "bool-255.npy", (is_open * 255).astype("u1").view(bool))
    np.save(HERE / "nan.npy", np.where(is_open, values, np.nan)[:, :3].astype("f4"))
    np.save(HERE / "fortran.npy", np.asfortranarray(values.astype(">u2")))
    np.save(HERE / "flat.npy", grey[0])
    np.save(HERE / "flat-fortran.npy", np.asfortranarray(grey[0]))
    with (HERE / "version-2.npy").open("wb") as file:
        np.lib.format.write_array(file, grey, version=(2, 0))
    np.save(HERE / "refuse-1d.npy", grey[0, 0])
    np.save(HERE / "refuse-4d.npy", np.zeros((2, 2, 2, 2), "u1"))
    np.save(HERE / "refuse-complex.npy", np.zeros((2, 2), "c8"))
    np.save(HERE / "refuse-records.npy", np.zeros((2, 2), "u1,u1"))
    np.save(HERE / "refuse-empty.npy", np.zeros((2, 0, 2), "u1"))

    black, white = "minisblack", "miniswhite"
    wide = values.astype("u2")
    tifffile.imwrite(HERE / "plain.tif", grey, photometric=black, rowsperstrip=5)
    tifffile.imwrite(HERE / "flat.tif", grey[0])
    tifffile.imwrite(HERE / "white-is-zero.tif", grey, photometric=white)
    tifffile.imwrite(HERE / "white-is-zero-16.tif", wide, photometric=white, byteorder=">")
    tifffile.imwrite(HERE / "deflate.tif", wide, compression="zlib", predictor=True)
    tifffile.imwrite(HERE / "lzw.tif", grey, compression="lzw", bigtiff=True)
    tifffile.imwrite(HERE / "packbits.tif", grey, compression="packbits")
    tifffile.imwrite(HERE / "tiles.tif", grey, tile=(16, 16), compression="zlib")
    tifffile.imwrite(HERE / "float.tif", values.astype("f4"), compression="zlib")
    tifffile.imwrite(HERE / "jpeg.tif", grey, compression="jpeg", compressionargs={"level": 100})
    tifffile.imwrite(HERE / "ome.tif", grey, ome=True, metadata={"axes": "ZYX"})
    tifffile.imwrite(HERE / "refuse-ome-channels.tif", np.zeros((2, 2, 5, 5), "u1"), ome=True, metadata={"axes": "CZYX"})
    tifffile.imwrite(HERE / "bool.tif", is_open)
    tifffile.imwrite(HERE / "bool-tiles.tif", is_open, photometric=black, tile=(16, 16))
    tifffile.imwrite(HERE / "imagej.tif", grey, imagej=True)
    tifffile.imwrite(HERE / "imagej-one-directory.tif", wide, imagej=True, truncate=True, byteorder=">")
    tifffile.imwrite(HERE / "one-directory.tif", grey, photometric=white, truncate=True)
    first, second = (Image.fromarray(page) for page in is_open)
    first.save(HERE / "bool-group4.tif", save_all=True, append_images=[second], compression="group4")
    tifffile.imwrite(HERE / "refuse-colour.tif", np.zeros((4, 4, 3), "u1"))
    tifffile.imwrite(HERE / "refuse-hyperstack.tif", np.zeros((2, 2, 5, 5), "u1"), imagej=True)
    with tifffile.TiffWriter(HERE / "refuse-unlike-pages.tif") as writer:
        writer.write(np.zeros((5, 5), "u1"))
        writer.write(np.zeros((5, 6), "u1"))
    with tifffile.TiffWriter(HERE / "refuse-several-stacks.tif") as writer:
        for _ in range(3):
            writer.write(np.zeros((2, 5, 5), "u1"), truncate=True)
    tifffile.imwrite(HERE / "refuse-one-column.tif", np.zeros((5, 4, 1), "u1"))
    promise = "ImageJ=1.54f\nimages=3\n"
    tifffile.imwrite(HERE / "refuse-missing-pages.tif", grey, description=promise, metadata=None)


if __name__ == "__main__":
    main()
