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
    tifffile.imwrite(HERE / "flat-last-axis.tif", grey[0, ..., None])
    promise = "ImageJ=1.54f\nimages=3\n"
    tifffile.imwrite(HERE / "refuse-missing-pages.tif", grey, description=promise, metadata=None)
    np.save(HERE / "surplus-axes.npy", grey[None, :, None])
    write_stored_forms(grey)
    write_odd_tags(grey)
    write_descriptions(grey)
    write_voxel_sizes(grey[:, :3])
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
    write("refuse-planes", np.stack([grey[0]] * 3), photometric="rgb", planarconfig="separate", compression="zlib")
    write("refuse-12-bits", grey[:, :2, :8].astype("u2"), bitspersample=12)
    write("refuse-complex", grey[:, :2, :8].astype("c8"))
    write("refuse-volumetric", grey, volumetric=True, tile=(2, 32, 80), compression="zlib")
    write("zstd", grey, compression="zstd")
    write("zstd-tiles", grey.astype("f4"), compression="zstd", predictor=True, tile=(16, 32))
    write("refuse-lzma", grey, compression="lzma")
    write("refuse-lerc-page", grey[0], compression="lerc")
    tile = np.ones((16, 16), "u1")
    tifffile.imwrite(HERE / "special-sparse.tif", iter([tile, None, tile]), shape=(48, 16), dtype="u1", tile=(16, 16))
    wide = iter([np.ones((16, 1 << 16), "u1")] + [None] * 131)
    tifffile.imwrite(HERE / "special-wide-tiles.tif", wide, shape=(2112, 2), dtype="u1", tile=(16, 1 << 16), compression="zlib")
    write("special-one-row", grey[0, :1])


def write_odd_tags(grey: NDArray[np.uint8]) -> None:
    def write(name: str, values: Any, **options: Any) -> Path:
        tifffile.imwrite(HERE / f"{name}.tif", values, **options)
        return HERE / f"{name}.tif"

    def nodata(text: str) -> dict[str, Any]:
        return {"extratags": [(42113, "s", 0, text)], "compression": "zlib"}

    page, is_rock = grey[0], grey[0] == 0
    signed = "ImageJ=1.54f\nimages=2\nslices=2\ncf=0\nc0={}\nc1=1.0\nvunit=Gray Value\n"
    write("imagej-signed", grey + np.uint16(32768), description=signed.format(-32768.0), metadata=None, compression="zlib")
    write("imagej-calibrated", grey + np.uint16(1024), description=signed.format(-1024.0), metadata=None, compression="zlib")
    falling = signed.format(151.0).replace("c1=1.0", "c1=-0.5")
    write("imagej-falling", 302 - 2 * grey.astype("u2"), description=falling, metadata=None, compression="zlib")
    write("imagej-stored-signed", grey.astype("i2"), description=signed.format(-32768.0), metadata=None, compression="zlib")
    write("imagej-float", grey.astype("f4"), description=falling, metadata=None, compression="zlib")
    write("refuse-curve", grey, description=signed.format(0).replace("cf=0", "cf=1\nc2=3"), metadata=None, compression="zlib")
    write("flat-nodata", np.where(is_rock, 100.5, page).astype("f4"), **nodata("100.5"))
    write("special-nodata-lowest", np.where(is_rock, np.finfo("f4").min, page).astype("f4"), **nodata("-3.40282e+38"))
    tile = np.ones((16, 16), "u1")
    write("special-sparse-nodata", iter([tile, None, None]), shape=(48, 16), dtype="u1", tile=(16, 16), **nodata("9"))
    with tifffile.TiffWriter(HERE / "special-mask.tif") as writer:
        writer.write(np.full_like(page, 100), metadata=None, compression="zlib")
        writer.write(~is_rock, subfiletype=4, photometric="mask", metadata=None)
    with tifffile.TiffWriter(HERE / "special-mask-costs.tif") as writer:
        writer.write(np.where(is_rock, -9999, 3).astype("i2"), tile=(16, 32), metadata=None, compression="zlib")
        writer.write(~is_rock, subfiletype=4, photometric="mask", metadata=None)

    write("flat-packbits-predictor", page, compression="packbits", predictor=True)
    path = write("flat-left-over-predictor", page, compression="lzw", predictor=True)
    with Image.open(path) as picture:
        picture.load()
        picture.save(path, compression="packbits")
    Image.fromarray(~is_rock).save(HERE / "special-group4-one-strip.tif", compression="group4", tiffinfo={278: 2**32 - 1})
    path = write("flat-no-photometric", page, metadata=None)
    path.write_bytes(path.read_bytes().replace(b"\6\1\3\0", b"\7\1\3\0", 1))


def write_voxel_sizes(grey: NDArray[np.uint8]) -> None:
    def write(name: str, values: NDArray[Any] = grey, **options: Any) -> None:
        tifffile.imwrite(HERE / f"{name}.tif", values, compression="zlib", **options)

    def imagej(name: str, lines: str, resolution: tuple[float, float], **options: Any) -> None:
        write(name, description=f"ImageJ=1.54f\nimages=2\nslices=2\n{lines}", resolution=resolution, metadata=None, **options)

    imagej("size-imagej", "unit=\\u00B5m\nspacing=2.0\n", (3.030303, 4))
    imagej("size-imagej-units", "unit=mm\nzunit=cm\nspacing=-0.5\n", (1, 2))
    imagej("size-imagej-centimetres", "unit=um\nspacing=3\n", (2e4, 2e4), resolutionunit="centimeter")
    imagej("size-inch", "unit=inch\nspacing=3\n", (300, 300))
    imagej("size-pixels", "unit=pixel\nspacing=3\n", (1, 1))
    imagej("size-screen", "unit=pixel\n", (72, 72))
    imagej("size-no-depth", "unit=um\n", (8, 8))
    write("flat-size", grey[0], description="ImageJ=1.54f\nunit=nm\n", resolution=(2, 4), metadata=None)
    write("size-scifio", description="SCIFIO=0.45\naxes=X,Y,Z\nscales=0.5,0.5,3.0\nunits=um,um,um\n", metadata=None)
    in_plane = {"axes": "ZYX", "PhysicalSizeX": 0.5, "PhysicalSizeY": 0.25}
    write("size-ome", ome=True, metadata={**in_plane, "PhysicalSizeZ": 2, "PhysicalSizeZUnit": "mm"})
    write("size-ome-no-depth", ome=True, metadata=in_plane)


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
    write("refuse-time", (grey, {"metadata": {"axes": "TYX", "scale": float("nan")}}))
    write("refuse-channels-ome", (grey, {"metadata": {"axes": "CYX"}}), ome=True)
    tifffile.imwrite(HERE / "refuse-channels-imagej.tif", grey, imagej=True)
    tifffile.imwrite(HERE / "special-nine-channels.tif", np.ones((9, 2, 5), "u1"), imagej=True)
    tifffile.imwrite(HERE / "refuse-nine-composite.tif", np.ones((9, 2, 5), "u1"), imagej=True, metadata={"mode": "composite"})
    swapped = "<o:TiffData IFD='1' FirstZ='0'/><o:TiffData IFD='0' FirstZ='1'/>"
    write("ome-order", (grey[::-1], described("SizeZ='2'", swapped)))
    write("refuse-ome-order", (grey, described("SizeZ='2'", "<o:TiffData IFD='1'/>")))
    write("refuse-ome-prefixed", (np.concatenate([grey, grey]), {"photometric": "minisblack", **described("SizeZ='2' SizeT='2'")}))
    write("refuse-named-images", (grey[0], {"metadata": {"Name": "scan"}}), (grey[1], {"metadata": {"Name": "mask"}}), ome=True)
    write("refuse-stains", (grey, {"metadata": {"axes": "CYX", "Channel": {"Name": ["DAPI", "GFP"]}}}), ome=True)
    write("refuse-time-ome", (grey, described("SizeT='2'")))
    for name, lines in {
        "refuse-grey-channels": "1.54f\nchannels=2\nmode=grayscale",
        "refuse-frames": "1.54f\nframes=2",
    }.items():
        write(name, (grey, {"description": f"ImageJ={lines}\nimages=2\n", **bare}))
    stained = described("SizeC='2'", "<o:Channel Name='DAPI'/>")["description"]
    write("refuse-second-description", (grey, {"description": "ImageJ=1.54f\nimages=2", "extratags": [(271, "s", 0, stained, True)], **bare}))
    path = HERE / "refuse-second-description.tif"
    path.write_bytes(path.read_bytes().replace(b"\x0f\1\2\0", b"\x0e\1\2\0", 1))
    write("damaged-ome-order", (grey[::-1], described("SizeZ='2'", "<o:Channel Name='R&D'/>" + swapped)))
    write("refuse-damaged-ome", (grey, described("SizeC='2'", "<o:Channel Name='R&D'/>")))
    write("refuse-companion", (grey, {"description": "<OME UUID='a'><BinaryOnly MetadataFile='C:\\scans\\a.ome'/></OME>", **bare}))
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
    Image.fromarray(np.stack([page * 0, page], -1)).save(HERE / "refuse-only-alpha.png")
    Image.fromarray(np.stack([page, (np.indices(page.shape)[0] < 9) * np.uint8(255)], -1)).save(HERE / "special-clear-black.png")
    Image.fromarray(page > 0).save(HERE / "special-1-bit.png")
    for white in [1, 255]:
        Image.fromarray((page > 0) * np.uint8(white)).save(HERE / f"special-white-{white}.png")
    (HERE / "flat-12-bits.pgm").write_bytes(b"P5 67 18 4095\n" + page.astype(">u2").tobytes())
    indexed = Image.fromarray((page == 0).astype("u1")).convert("P")
    indexed.putpalette([100, 100, 100, 0, 0, 0])
    indexed.save(HERE / "flat-palette.png", bits=1)
    Image.fromarray(np.stack([page, page, page * 0], -1)).save(HERE / "refuse-colour.png")
    Image.fromarray(page).save(HERE / "refuse-animated.png", save_all=True, append_images=[Image.fromarray(page // 2)])


def write_maps() -> None:
    """Rasters of costs on a map, with pixels that are square and that are not."""
    costs = np.array([[2, 3, 4], [5, -9999, 6]], "i2")
    for name, height in [("geo", 30.000001), ("geo-oblong", 45)]:
        tags = [
            (33550, "d", 3, (30, height, 0)),
            (33922, "d", 6, (0, 0, 0, 500_000, 4_100_000, 0)),
            (34735, "H", 12, (1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32633)),
            (34737, "s", 0, "WGS 84|"),
            (42113, "s", 0, "-9999"),
        ]
        tifffile.imwrite(HERE / f"special-{name}.tif", costs, byteorder=">", extratags=[(*tag, False) for tag in tags])
    valid = (costs > 0) * np.uint8(255)
    bands = np.stack([costs.clip(0).astype("u1"), valid], -1)
    tifffile.imwrite(HERE / "special-geo-alpha.tif", bands, photometric="minisblack", extrasamples=["unassalpha"], extratags=[(*tag, False) for tag in tags[:4]])


if __name__ == "__main__":
    main()
    write_maps()
