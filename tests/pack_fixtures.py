"""Small MakeHuman packs, cut from the base mesh's own shells."""

import io
from functools import cache

import numpy as np
from PIL import Image

from synthgen.people.makehuman import makehuman
from synthgen.people.makehuman_bake import BODY_FROM_MAKEHUMAN
from synthgen.people.skeleton import Skeleton

MAKEHUMAN_FROM_BODY = np.linalg.inv(BODY_FROM_MAKEHUMAN)


def height_of(joint):
    base = makehuman()
    return Skeleton(base.joints @ base.vertices).at(joint)[2]


def png(colour, size=(4, 4)):
    file = io.BytesIO()
    Image.new("RGBA", size, colour).save(file, "PNG")
    return file.getvalue()


def garment(path, group, low, high, ease=0.01, alpha=255, header="", deletes=True):
    """The files of a band of a shell, held `ease` metres off it."""
    base, (folder, name) = makehuman(), path.split("/")
    shell, heights = base.shell(group), base.vertices[:, 2]
    mesh, used = shell.subset(((heights > low) & (heights < high))[shell.faces].all(axis=1))
    offsets = ease * shell.vertex_normals()[used] @ MAKEHUMAN_FROM_BODY.T
    rows = [
        f"{v} {v} {v} 0.5 0.25 0.25 {x:.4f} {y:.4f} {z:.4f}" for v, (x, y, z) in zip(used, offsets)
    ]
    inside = np.flatnonzero(((heights > low + 0.04) & (heights < high - 0.04))[:13380])
    runs = np.split(inside, np.flatnonzero(np.diff(inside) > 1) + 1) if deletes else []
    deleted = " ".join(f"{run[0]} - {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    mhclo = [
        f"obj_file {name}.obj",
        "# Written for a test",
        header,
        "verts 0",
        f"material materials/{name}.mhmat",
        *rows,
        "delete_verts",
        deleted,
    ]
    obj = ["v 0 0 0"] * len(used) + ["vt 0.5 0.5"]
    obj += [f"f {a}/1 {b}/1 {c}/1" for a, b, c in mesh.faces + 1]
    return {
        f"{path}.mhclo": "\n".join(mhclo).encode(),
        f"{path}.obj": "\n".join(obj).encode(),
        f"{folder}/materials/{name}.mhmat": f"diffuseTexture ../{name} é.png".encode(),
        f"{path} é.png": png((200, 40, 40, alpha)),
    }


@cache
def wardrobe():
    """By name, the files of each asset."""
    hip, knee, ankle, neck, eye = map(
        height_of, ("left_hip", "left_knee", "left_ankle", "neck", "left_eyeball")
    )
    tights = "helper-tights"
    return {
        "suit": garment("clothes/suit", tights, ankle, neck, header="z_depth 50"),
        "shirt": garment("clothes/shirt", tights, hip - 0.03, neck, 0.02, header="z_depth 60"),
        "shorts": garment("clothes/shorts", tights, knee, hip + 0.15, header="z_depth 40"),
        "kilt": garment("clothes/kilt", "helper-skirt", knee, 9, header="tag Kids"),
        "body": garment("clothes/body", tights, hip - 0.06, neck),
        "net": garment("clothes/net", tights, ankle, neck, alpha=0),
        "swimsuit": garment("clothes/swimsuit", tights, knee, neck),
        "gown": garment("clothes/gown", tights, ankle, neck, header="tag Female"),
        "romper": garment("clothes/romper", tights, knee, neck, header="tag Kids"),
        "boots": garment("clothes/boots", tights, -9, ankle + 0.15, header="z_depth 5"),
        "cloche": garment("clothes/cloche", "body", eye + 0.04, 9, 0.012, deletes=False),
        "mop": garment("hair/mop", "body", eye + 0.025, 9, 0.04, deletes=False),
        "skin": {
            "skins/old_african_male/old_african_male.mhmat": b"diffuseTexture ../dark.png",
            "skins/dark.png": png((80, 55, 42, 255)),
        },
    }


def files_of(*names):
    return {path: data for name in names for path, data in wardrobe()[name].items()}


def write_pack(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder
