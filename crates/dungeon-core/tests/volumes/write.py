"""Writes the volumes in this folder with NumPy, tifffile and Pillow.

Cell (l, r, c) is rock if (7l + 3r + c*c) % 5 < 2. Rock is stored as 0 and open cells as 1 in
files named bool*, and as 100 or 101 in all others. The tests expect exactly that,
or nearly that of JPEG.
Files named refuse-* must be refused, and only those named *warn-* read with a warning.
"""

from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from numpy.typing import NDArray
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
    depth = {"axes": "ZYX"}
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
    tifffile.imwrite(HERE / "imagej.tif", grey, imagej=True, metadata=depth)
    tifffile.imwrite(HERE / "imagej-one-directory.tif", wide, imagej=True, truncate=True, byteorder=">", metadata=depth)
    tifffile.imwrite(HERE / "one-directory.tif", grey, photometric=white, truncate=True)
    first, second = (Image.fromarray(page) for page in is_open)
    first.save(HERE / "bool-group4.tif", save_all=True, append_images=[second], compression="group4")
    tifffile.imwrite(HERE / "refuse-colour.tif", np.arange(48, dtype="u1").reshape(4, 4, 3))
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
    np.save(HERE / "surplus-axes.npy", grey[None, :, None])
    write_stored_forms(grey)
    write_descriptions(grey)
    write_pictures(grey[0])


def write_stored_forms(grey: NDArray[np.uint8]) -> None:
    def write(name: str, values: NDArray[Any], **options: Any) -> None:
        tifffile.imwrite(HERE / f"{name}.tif", values, **options)

    colours = np.arange(768, dtype="u2").reshape(3, 256)[:, ::-1]
    opaque = np.full_like(grey, 255)
    write("lzw-tiles", grey, compression="lzw", tile=(16, 16))
    write("palette", grey, photometric="palette", colormap=colours)
    write("imagej-lut", grey, imagej=True, colormap=colours, metadata={"axes": "ZYX"})
    write("bool-2-bits", np.minimum(grey, 1), bitspersample=2)
    write("bool-4-bits", np.minimum(grey, 1), bitspersample=4, tile=(16, 16))
    write("white-is-zero-signed", grey.astype("i2"), photometric="miniswhite", compression="lzw", predictor=True, byteorder=">")
    write("white-is-zero-float", grey.astype("f4"), photometric="miniswhite", compression="zlib", predictor=True, tile=(16, 16))
    write("rgb", np.stack([grey] * 3, -1), photometric="rgb", compression="zlib", predictor=True)
    write("rgb-planes", np.stack([grey] * 3, 1).astype("u2"), photometric="rgb", planarconfig="separate", compression="zlib")
    write("alpha", np.stack([grey, opaque], -1), photometric="minisblack", extrasamples=["unassalpha"], compression="zlib")
    write("warn-alpha", np.stack([grey] * 4, -1), photometric="rgb", compression="zlib")
    write("jpeg-tiles", grey, compression="jpeg", compressionargs={"level": 100}, tile=(16, 16))
    write("jpeg-rgb", np.stack([grey] * 3, -1), photometric="rgb", compression="jpeg", compressionargs={"level": 100})
    write("flat-warn-planes", np.stack([grey[0]] * 3), photometric="rgb", planarconfig="separate", compression="zlib")
    write("refuse-12-bits", grey[:, :2, :8].astype("u2"), bitspersample=12)
    write("refuse-complex", grey[:, :2, :8].astype("c8"))
    write("refuse-volumetric", grey, volumetric=True, tile=(2, 32, 80), compression="zlib")
    write("refuse-zstd", grey, compression="zstd")
    tile = np.ones((16, 16), "u1")
    tifffile.imwrite(HERE / "special-sparse.tif", iter([tile, None, tile]), shape=(48, 16), dtype="u1", tile=(16, 16))
    write("special-one-row", grey[0, :1])


def write_descriptions(grey: NDArray[np.uint8]) -> None:
    def write(name: str, *parts: tuple[NDArray[Any], dict[str, Any]], ome: bool = False) -> None:
        with tifffile.TiffWriter(HERE / f"{name}.tif", ome=ome) as writer:
            for values, options in parts:
                writer.write(values, compression="zlib", **options)

    def described(sizes: str, data: str = "") -> dict[str, Any]:
        """With a prefix and single quotes, which are as good XML as any."""
        pixels = f"<o:Pixels SizeX='67' SizeY='18' {sizes}>{data}</o:Pixels>"
        image = f"<o:Image>{pixels}</o:Image>"
        schema = "http://www.openmicroscopy.org/Schemas/OME/2016-06"
        return {"description": f"<o:OME xmlns:o='{schema}'>{image}</o:OME>", "metadata": None}

    depth, bare = {"metadata": {"axes": "ZYX"}}, {"metadata": None}
    write("page-by-page", (grey[0], {}), (grey[1], {}))
    write("warn-page-by-page-ome", (grey[0], {}), (grey[1], {}), ome=True)
    write("mixed-photometric", (grey[0], {"photometric": "miniswhite", **bare}), (grey[1], bare))
    write("thumbnail", (grey, {}), (grey[0, ::4, ::4], {"subfiletype": 1}))
    write("warn-thumbnail", (grey, {}), (grey[0, ::4, ::4], {}))
    write("warn-time", (grey, {"metadata": {"axes": "TYX", "scale": float("nan")}}))
    write("warn-channels-ome", (grey, {"metadata": {"axes": "CYX"}}), ome=True)
    tifffile.imwrite(HERE / "warn-channels-imagej.tif", grey, imagej=True)
    swapped = "<o:TiffData IFD='1' FirstZ='0'/><o:TiffData IFD='0' FirstZ='1'/>"
    write("ome-order", (grey[::-1], described("SizeZ='2'", swapped)))
    write("refuse-ome-order", (grey, described("SizeZ='2'", "<o:TiffData IFD='1'/>")))
    write("refuse-ome-prefixed", (np.concatenate([grey, grey]), {"photometric": "minisblack", **described("SizeZ='2' SizeT='2'")}))
    write("refuse-series", (grey, depth), (grey, depth))
    write("refuse-series-ome", (grey, depth), (grey, depth), ome=True)
    write("refuse-series-after-a-page", (grey[0], {}), (grey, {}))


def write_pictures(page: NDArray[np.uint8]) -> None:
    for ending in ["png", "bmp", "pgm"]:
        Image.fromarray(page).save(HERE / f"flat.{ending}")
    (HERE / "refuse-two-pictures.pgm").write_bytes((HERE / "flat.pgm").read_bytes() * 2)
    Image.fromarray(page.astype("u2")).save(HERE / "flat-16.png")
    Image.fromarray(page).convert("RGBA").save(HERE / "flat-rgba.png")
    Image.fromarray(np.stack([page, page], -1)).save(HERE / "flat-warn-alpha.png")
    indexed = Image.fromarray((page == 0).astype("u1")).convert("P")
    indexed.putpalette([100, 100, 100, 0, 0, 0])
    indexed.save(HERE / "flat-palette.png", bits=1)
    Image.fromarray(np.stack([page, page, page * 0], -1)).save(HERE / "refuse-colour.png")
    Image.fromarray(page).save(HERE / "refuse-animated.png", save_all=True, append_images=[Image.fromarray(page // 2)])


if __name__ == "__main__":
    main()
