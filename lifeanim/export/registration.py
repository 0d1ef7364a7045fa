"""Makes `writer="imageio"` known to matplotlib, without making every job wait for matplotlib to load."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

HOST, WRITER = "matplotlib.animation", "lifeanim.export.matplotlib_writer"


def register_writer() -> None:
    """Register the writer now if matplotlib is loaded, and else as soon as it is."""
    if HOST in sys.modules:
        import_module(WRITER)
    else:
        sys.meta_path.insert(0, _AfterImport())


class _AfterImport:
    """An import hook that loads the writer after its host, and then removes itself."""

    _searching = False

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Return the host's usual spec, with a loader that goes on to load the writer."""
        if name != HOST or self._searching:
            return None
        self._searching = True
        try:
            spec = find_spec(name)
        finally:
            self._searching = False
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_then_register(module: ModuleType) -> None:
                execute(module)
                sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not self]
                import_module(WRITER)

            spec.loader.exec_module = execute_then_register  # type: ignore[method-assign]
        return spec
