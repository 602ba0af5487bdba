"""Data moves one way, so imports do too."""

import ast
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
# A package may import those before it.
LAYERS = [
    "errors", "seeds", "config", "geometry", "assets", "surfaces", "light", "sensors", "people",
    "motion", "scene", "worlds", "labels", "dataset", "export", "review", "evaluate", "farm",
    "cli", "__main__",
]  # fmt: skip


def imports(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_core_imports_downwards_and_never_blender():
    files = [file for file in (ROOT / "synthgen").rglob("*.py") if file.name != "__init__.py"]
    assert len(files) > 50
    for file in files:
        layer = file.relative_to(ROOT).with_suffix("").parts[1]
        for name in imports(file):
            package, inner, *_ = *name.split("."), None
            assert package not in ("bpy", "mathutils", "bmesh"), file
            if package == "synthgen":
                assert inner in LAYERS[: LAYERS.index(layer) + 1], f"{file} imports {name}"


def test_every_package_is_shipped():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    inner = {
        ".".join(file.relative_to(ROOT).parent.parts) for file in (ROOT / "synthgen").rglob("*.py")
    }
    outer = {f"synthgen.{name}" for name in ("assets_manifest", "blender_scripts", "configs")}
    assert set(listed) == inner | outer
