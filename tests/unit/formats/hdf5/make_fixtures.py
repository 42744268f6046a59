"""Writes the files in fixtures/ with h5py, which is the reference for what they hold."""

import os
import pathlib
import zipfile

import h5py
import numpy as np

os.chdir(pathlib.Path(__file__).parent / "fixtures")
SIX = np.arange(6, dtype="<f4").reshape(2, 3)

with h5py.File("small.h5", "w") as file:
    file["dense/kernel"] = SIX
    file["dense"].attrs["name"] = "é"
    file["dense/kernel"].attrs["scale"] = 0.5
    file.attrs["names"] = ["a", "", "ccc"]
    file.attrs["fixed"] = np.array([b"a", b"ccc"])
    file.attrs["none"] = []

with h5py.File("types.h5", "w") as file:
    for code in "<f2 <f8 >f4 >i2 <u8 <c8 >c16 ?".split():
        file[np.dtype(code).name] = SIX.astype(code)
    file["bfloat16"] = (SIX.view("<u4") >> 16).astype("<u2").view("V2")
    file["bfloat16"].attrs["dtype"] = "bfloat16"
    file["scalar"] = np.int8(-3)
    file["empty"] = np.zeros((0, 3))
    file.attrs["table"] = np.array([[1, -2], [3, 4]], ">i4")
    file.attrs["flag"] = True
    file.attrs["large"] = np.uint64(2**64 - 1)
    file.attrs["null"] = h5py.Empty("f")
    file.attrs["pair"] = 1j

with h5py.File("unreadable.h5", "w") as file:
    file["plain"] = SIX
    file["again"] = file["plain"]
    file.create_dataset("chunked", data=SIX, chunks=(1, 3))
    file.create_dataset("gzip", data=SIX, compression="gzip")
    file.create_dataset("unwritten", (2,), "f")
    file.create_dataset("elsewhere", (2,), "f", external=[("absent.bin", 0, 8)])
    file["text"] = "words"
    file["record"] = np.zeros(1, [("r", "f"), ("x", "f")])
    file["long"] = np.zeros(1, np.longdouble)
    file["type"] = np.dtype("f")
    file.create_dataset("typed", data=SIX, dtype=file["type"])
    file["soft"] = h5py.SoftLink("/plain")
    file["links/outside"] = h5py.ExternalLink("small.h5", "/dense/kernel")
    file["links/inside"] = SIX
    file["second"] = file["links"]
    file.create_group("ordered", track_order=True)["w"] = SIX

with h5py.File("cycle.h5", "w") as file:
    file["a/b/back"] = file.create_group("a")

with h5py.File("latest.h5", "w", libver="latest") as file:
    file["w"] = SIX

with h5py.File("user_block.h5", "w", userblock_size=1024) as file:
    file.attrs["names"] = ["a", "bb"]
    file["w"] = SIX

for name, method in ("stored", zipfile.ZIP_STORED), ("deflated", zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(name + ".keras", "w") as archive:
        archive.writestr(zipfile.ZipInfo("metadata.json"), "{}")
        archive.writestr(zipfile.ZipInfo("model.weights.h5"), pathlib.Path("small.h5").read_bytes(), method)

# Each element of these is its own row-major position.
GRID = np.arange(5 * 7 * 3).reshape(5, 7, 3)
with h5py.File("chunks.h5", "w") as file:
    file.create_dataset("edges", data=GRID, dtype="<f4", chunks=(2, 3, 2))
    file.create_dataset("deep", data=GRID, dtype="u1", chunks=(1, 1, 1))
    file.create_dataset("all", data=GRID, dtype=">f8", chunks=(4, 4, 3), compression="gzip", shuffle=True, fletcher32=True)
    file.create_dataset("odd", data=GRID, dtype="i1", chunks=(5, 7, 3), fletcher32=True)
    file.create_dataset("halves", data=GRID, dtype="<f2", chunks=(9, 9, 3), maxshape=(9, 9, 3), shuffle=True)
    # Long enough for the checksums' lanes.
    file.create_dataset("long", data=np.arange(3001), dtype="<i4", chunks=(3001,), compression="gzip", shuffle=True)
    file.create_dataset("summed", data=np.arange(2501), dtype=">u2", chunks=(2501,), fletcher32=True)
    file.create_dataset("holes", (5,), "<f4", chunks=(2,), fillvalue=7)[2] = 1
    file.create_dataset("untouched", (3,), "<f4", chunks=(2,))
    file.create_dataset("lzf", data=GRID, compression="lzf")

for name, settings in ("ordered", {"track_order": True}), ("latest_many", {"libver": "latest"}):
    with h5py.File(name + ".h5", "w", **settings) as file:
        file["层"] = SIX.astype("c8")
        file["flags"] = SIX > 0
        file.create_dataset("chunked", data=SIX, chunks=(1, 3))
        for i in range(60, 0, -1):
            file[f"link {i:02}"] = file["flags"]
        for i in range(9):
            file.attrs[f"a{i}"] = i
        file.attrs["huge"] = np.bytes_("x" * 5000)

with h5py.File("non_ascii.h5", "w") as file:
    for i in range(9):
        file[f"层{i}"] = np.float32(i)
