"""Opens users' 3D files. Nothing in a file is ever run."""

import json
import os
import re
import struct
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import bpy

from synthgen.assets.baked import save
from synthgen.assets.cache import sha256
from synthgen.assets.importing import REFUSED
from synthgen.errors import SynthgenError

_GLTF = (".glb", ".gltf", ".vrm")
_UNREADABLE_EXTENSIONS = (
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
)


def run_importer(bake: Callable[[dict[str, Any]], dict[str, Any]], animated: bool = False) -> None:
    """Opens the file that the command line names, and saves what `bake` makes of it.

    `bake` is given the glTF header. If the file cannot be used, the target gets the reason instead.
    """
    source, target = map(Path, sys.argv[1:])
    try:
        header = gltf_header(source)
        open_file(source, header, animated)
        files = linked_files(source, header)
        linked = {os.path.relpath(file, source.parent): sha256(file) for file in files}
        save(target, bake(header) | {"linked": linked})
    except SynthgenError as error:
        target.write_text(str(error), "utf-8")
        sys.exit(REFUSED)


def gltf_header(path: Path) -> dict[str, Any]:
    """The JSON of a glTF file. Other formats have none."""
    if path.suffix.lower() not in _GLTF:
        return {}
    data = path.read_bytes()
    if data.startswith(b"glTF"):
        (length,) = struct.unpack_from("<I", data, 12)
        data = data[20 : 20 + length]
    return dict(json.loads(data))


def open_file(path: Path, header: dict[str, Any], animated: bool) -> None:
    """Replaces whatever Blender holds."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.preferences.filepaths.use_scripts_auto_execute = False
    if path.suffix.lower() == ".blend":
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
    elif path.suffix.lower() == ".fbx":
        bpy.ops.wm.fbx_import(filepath=str(path), use_anim=animated)
    elif path.suffix.lower() == ".obj":
        bpy.ops.wm.obj_import(filepath=str(path))
    else:
        for extension in header.get("extensionsRequired", ()):
            if extension in _UNREADABLE_EXTENSIONS:
                raise SynthgenError(
                    f"it is compressed with {extension}, which Blender cannot read. "
                    "Export it again without that compression."
                )
        for file in linked_files(path, header):
            if not file.is_file():
                raise SynthgenError(f"it needs {file}, which is missing. Put that file back.")
        bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)


def linked_files(path: Path, header: dict[str, Any]) -> list[Path]:
    """The other files that the open one draws on."""
    if header:
        entries = [*header.get("buffers", ()), *header.get("images", ())]
        uris = [entry["uri"] for entry in entries if "uri" in entry]
        return [path.parent / unquote(uri) for uri in uris if not uri.startswith("data:")]
    outside = [item for item in (*bpy.data.images, *bpy.data.libraries) if not item.packed_file]
    files = [Path(bpy.path.abspath(item.filepath, library=item.library)) for item in outside]
    if path.suffix.lower() == ".obj":
        names = re.findall(rb"(?m)^mtllib[ \t]+(.*\S)", path.read_bytes())
        files += [path.parent / os.fsdecode(name) for name in names]
    return [file for file in files if file.is_file()]


def vrm_roles(header: dict[str, Any]) -> dict[str, str]:
    """From the humanoid roles of VRM 0 or 1, such as "leftUpperArm", to the names of bones."""
    extensions = header.get("extensions", {})
    vrm = extensions.get("VRMC_vrm") or extensions.get("VRM") or {}
    bones = vrm.get("humanoid", {}).get("humanBones", {})
    pairs = bones.items() if isinstance(bones, dict) else [(bone["bone"], bone) for bone in bones]
    return {
        role: header["nodes"][bone["node"]].get("name") or f"Node_{bone['node']}"
        for role, bone in pairs
    }
