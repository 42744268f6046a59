"""Writes the files in fixtures/ with NumPy and PyTorch, which are the reference for what they hold."""

import io
import os
import pathlib
import pickle
import struct
import tarfile
import zipfile

import numpy as np
import torch

os.chdir(pathlib.Path(__file__).parent / "fixtures")
SIX = np.arange(6, dtype="<f4").reshape(2, 3)
TREE = {
    "dense": {"w": SIX, "f": np.asfortranarray(SIX).astype(">f4")},
    "list": [SIX, SIX[:0]],
    "step": np.int64(7),
}

for protocol in 0, 2, 5:
    pathlib.Path(f"protocol{protocol}.pkl").write_bytes(pickle.dumps(TREE, protocol))
pathlib.Path("several.pkl").write_bytes(
    pickle.dumps(SIX, 4) + pickle.dumps({"w": SIX}, 4)
)
np.save("dict.npy", TREE)
GRID = np.empty((2, 2), object, order="F")
GRID[0, 1], GRID[1, 0] = SIX, "text"
np.savez_compressed(
    "members.npz", first=SIX, tree=TREE, grid=GRID, settings={"rate": 0.5}, last=SIX
)

os.chdir("../../pytorch/fixtures")


class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.w = torch.nn.Parameter(torch.from_numpy(SIX.T.copy()).T)
        self.register_buffer(
            "part", torch.arange(-2, 6, dtype=torch.bfloat16)[2:].view(2, 3)
        )
        self.constant = torch.from_numpy(SIX.copy())

    def forward(self, x):
        return x * self.w + self.part + self.constant


def saved(value):
    buffer = io.BytesIO()
    torch.save(value, buffer)
    return buffer.getvalue()


torch.export.save(torch.export.export(Net(), (torch.zeros(2, 3),)), "export.pt2")
with zipfile.ZipFile("export.pt2") as archive:
    # The graph is left out, since it names the files of the machine that traced it.
    members = {
        name: archive.read(name)
        for name in archive.namelist()
        if "/models/" not in name
    }
STATE, CONSTANTS = saved(Net().state_dict()), saved({"constant": Net().constant})
for name, files in {
    "export.pt2": members,
    "export_2_8.pt2": {
        "m/data/weights/model.pt": STATE,
        "m/data/constants/model.pt": CONSTANTS,
        "m/archive_format": b"pt2",
    },
    "export_2_3.pt2": {
        "serialized_exported_program.json": b"{}",
        "serialized_state_dict.pt": STATE,
        "serialized_constants.pt": CONSTANTS,
    },
}.items():
    with zipfile.ZipFile(name, "w") as archive:
        for member, contents in files.items():
            archive.writestr(zipfile.ZipInfo(member), contents)


class Keys(pickle.Pickler):
    def persistent_id(self, value):
        return str(value) if value in (10, 11) else None


def dumps(*values):
    return b"".join(pickle.dumps(value, 2) for value in values)


MAIN = io.BytesIO()
Keys(MAIN, 2).dump({"w": 10, "turned": 11, "epoch": 3})
with tarfile.open("first_form.pth", "w", format=tarfile.PAX_FORMAT) as archive:
    for name, contents in {
        "sys_info": dumps({}),
        "pickle": MAIN.getvalue(),
        "tensors": dumps(2, (10, 1, None))
        + struct.pack("<ii5q", 2, -1, 2, 3, 3, 1, 1)
        + dumps((11, 2, None))
        + struct.pack("<ii5q", 2, 0, 3, 2, 1, 3, 0),
        "storages": dumps(1, (1, "cpu", torch.FloatStorage))
        + struct.pack("<q7f", 7, *range(-1, 6))
        + dumps([(2, 1, 1, 6)]),
    }.items():
        info = tarfile.TarInfo(name)
        info.size, info.mtime = len(contents), 0.5
        archive.addfile(info, io.BytesIO(contents))
LOADED = torch.load("first_form.pth", weights_only=False)
assert (LOADED["w"].numpy() == SIX).all() and (LOADED["turned"].numpy() == SIX.T).all()
