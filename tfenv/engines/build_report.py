"""Reads what a source package's build says when it fails."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tfenv.catalog import recipes
from tfenv.variables import conceal

_UVS_OWN = re.compile(r"error: (Failed to|The build backend)|cause: (Call to|The build backend)|\[std(out|err)\]")
_IS_MISSING = re.compile(
    r"no such file|not (be )?(found|installed|available)|(not|n't|unable to) (find|execute|locate)"
    r"|must be installed|is required|please install|(?<![\w-])missing\b|failed: None",
    re.I,
)


@dataclass(frozen=True)
class BuildReport:
    stderr: str

    @property
    def is_failure(self) -> bool:
        """Whether the package is at fault, and not the network or the disk."""
        signs = ("The build backend returned an error", "Failed to parse metadata from built wheel")
        return self.is_conflict or any(sign in self.stderr for sign in signs)

    @property
    def is_conflict(self) -> bool:
        """Whether no versions of its build tools meet the limits on them."""
        is_unsolved = "Failed to resolve requirements from" in self.stderr and "No solution" in self.stderr
        return is_unsolved and not re.search(r"network was disabled|40[13] (Unauthorized|Forbidden)", self.stderr)

    @property
    def missing_modules(self) -> list[str]:
        # setuptools tries to fetch a `setup_requires` by itself, with a pip that the build lacks.
        found = re.findall(r"'wheel', '--no-deps', [^\n]{0,400}'--quiet', '(\w+)", self.stderr)
        found += re.findall(r"No module named '?([\w.]+)", self.stderr)
        return [*found, *(name for name in recipes.table("building")["modules"] if self._lacks(name))]

    @property
    def missing_programs(self) -> list[str]:
        return [name for name in recipes.table("building")["programs"] if self._lacks(name)]

    @property
    def older_tools(self) -> Iterator[list[str]]:
        """The limits on build tools that it has the signs for."""
        for row in recipes.table("building")["older_tools"]:
            if any(sign in self.stderr for sign in row["signs"]):
                yield row["limits"]

    @property
    def hints(self) -> list[str]:
        """One for each thing that the system lacks."""
        facts: dict[str, Any] = recipes.table("building")
        system = {name: facts["programs"][name]["debian"] for name in self.missing_programs}
        system |= {name: package for name, package in facts["system"].items() if self._lacks(name)}
        names = {package: name for name, package in reversed(system.items()) if not shutil.which(name)}
        hints = [f"its build needs {name}; on Debian or Ubuntu, install {package}" for package, name in names.items()]
        if "Microsoft Visual C++" in self.stderr and "is required" in self.stderr:
            hints.append("its build needs a compiler; install Microsoft's C++ Build Tools")
        return hints

    def account(self, name: str) -> str:
        """A clause for the user, with what the system lacks, or else the build's last word."""
        lines = [line.strip() for line in self.stderr.partition("\nhint: ")[0].splitlines()]
        own = [line for line in lines if line and not _UVS_OWN.match(line)]
        why = "; ".join(self.hints) or (own[-1][:300] if own else "it gives no reason")
        return f"{name} cannot be built here ({conceal(why)})"

    def _lacks(self, name: str) -> bool:
        """Whether a line says that it is missing. A compiler that only reports a missing header is not."""
        named = re.compile(rf"(?<![\w.+]){re.escape(name)}(\.exe)?(?![\w+/-]|\.\w|: (fatal )?error)", re.I)
        return any(named.search(line) for line in self.stderr.splitlines() if _IS_MISSING.search(line))
