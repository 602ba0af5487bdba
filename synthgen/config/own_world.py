"""A user's own world: a Python module with `build`, and with `Options` if it has any."""

import sys
from functools import cache
from importlib import import_module, util
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from synthgen.config.values import Conflict, WorldOptions

if TYPE_CHECKING:
    from synthgen.config.schema import Config


class OwnWorld(WorldOptions):
    """Holds the section as it was written, so that any process can load the world again."""

    source: Path | str  # a file, or an import path
    root: str | None  # the folder that an import path was found in
    settings: dict[str, Any]
    context: dict[str, Any] | None

    @property
    def module(self) -> ModuleType:
        if self.root and self.root not in sys.path:
            sys.path.append(self.root)
        return load_world(self.source)

    @property
    def options(self) -> WorldOptions:
        section = self.settings | {"kind": self.kind}
        return options_in(self.module).model_validate(section, context=self.context)

    def check(self, config: "Config") -> None:
        self.options.check(config)


def import_root(source: Path | str) -> str | None:
    """Workers do not search the folder of the script that started them."""
    if isinstance(source, Path):
        return None
    file = Path(str(load_world(source).__file__)).absolute()
    return str(file.parents[source.count(".") + (file.stem == "__init__")])


def options_in(module: ModuleType) -> type[WorldOptions]:
    return getattr(module, "Options", WorldOptions)


@cache
def load_world(source: Path | str) -> ModuleType:
    try:
        module = _run_file(source) if isinstance(source, Path) else import_module(source)
    except Exception as error:  # It is the user's code, and may raise anything.
        raise _refusal(f"{source} cannot be loaded: {type(error).__name__}: {error}") from error
    if not callable(getattr(module, "build", None)):
        raise _refusal(f"{source} has no function build(options, seed, supplies)")
    options = options_in(module)
    if not (isinstance(options, type) and issubclass(options, WorldOptions)):
        raise _refusal(f"the Options of {source} must be a subclass of WorldOptions")
    return module


def _run_file(file: Path) -> ModuleType:
    spec = util.spec_from_file_location(f"synthgen_world_{file.stem}", file)
    if spec is None or spec.loader is None:
        raise ImportError("its name must end in .py")
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _refusal(problem: str) -> Conflict:
    return Conflict(("world", "kind"), problem)
