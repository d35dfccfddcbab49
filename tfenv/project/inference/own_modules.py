"""Tells a project's own modules from other people's."""

from __future__ import annotations

from dataclasses import replace

from tfenv.project.inference.code import Code
from tfenv.project.inference.tree import Tree, is_aside
from tfenv.project.inference.usage import Usage

_SCRIPT_FOLDERS = {"bin", "experiments", "notebooks", "scripts", "tools"}


def is_central(path: str) -> bool:
    """Whether a file lies at the root, or at the top of one of the project's packages."""
    folders = path.removeprefix("src/").split("/")[:-1]
    return len(folders) <= 1 and not _SCRIPT_FOLDERS.intersection(folders)


class OwnModules:
    def __init__(self, paths: list[str]) -> None:
        self.files = {path[:-3] + ".py" for path in paths if path.lower().endswith(".py")}
        self.anywhere: set[str] = set()
        # What a script can import once some folder of the project is on its path.
        self.importable: set[str] = set()
        for path in self.files:
            parts = path.removesuffix(".py").split("/")
            self.anywhere.update(parts)
            if is_aside(path):
                continue
            self.importable.add(parts[0])
            for depth in range(1, len(parts)):
                if "/".join([*parts[:depth], "__init__.py"]) in self.files:
                    break
                if depth == len(parts) - 1 or "/".join([*parts[: depth + 1], "__init__.py"]) in self.files:
                    self.importable.add(parts[depth])

    @classmethod
    def of(cls, tree: Tree) -> OwnModules:
        return cls([*tree.code, *(path for paths in tree.beside_data.values() for path in paths)])

    def hides(self, name: str, importer: str) -> bool:
        """Whether a module of the project takes the place of an installed one, for this file."""
        folder = importer[: importer.rfind("/") + 1]
        folders = [""] if f"{folder}__init__.py" in self.files else ["", folder]
        paths = {f"{place}{name}{end}" for place in folders for end in (".py", "/__init__.py")}
        return bool(paths & self.files)

    def without_own_tensorflow(self, file: Usage) -> Usage:
        for module, prefix in (("tensorflow", "tf"), ("keras", "keras")):
            if self.hides(module, file.path):
                names = {name: line for name, line in file.names.items() if name.partition(".")[0] != prefix}
                guarded = {name for name in file.guarded_names if name.partition(".")[0] != prefix}
                imports = [found for found in file.imports if found.module.partition(".")[0] != module]
                file = replace(file, names=names, guarded_names=guarded, imports=imports)
        return file

    def packages(self, code: Code, *, is_installed: bool) -> tuple[str, ...]:
        """The top-level packages. Importing one runs only its `__init__.py`, never a script."""
        names = set()
        for path in self.files.difference(code.unparsable):
            name, _, rest = (path.removeprefix("src/") if is_installed else path).partition("/")
            if rest == "__init__.py" and name.isidentifier() and name not in _SCRIPT_FOLDERS and not is_aside(path):
                names.add(name)
        return tuple(sorted(names))
