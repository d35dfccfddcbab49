"""Finds the lines of a project's code that another release of TensorFlow would break."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tfenv import progress
from tfenv.catalog import api_names, import_names
from tfenv.project.inference import code, tree
from tfenv.project.inference.names import Names
from tfenv.project.inference.release import ignores_lr
from tfenv.project.inference.usage import Usage
from tfenv.resolve.plan import Choice
from tfenv.wording import some


@dataclass(frozen=True, order=True)
class Break:
    file: str
    line: int
    what: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line} {self.what}"

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))


class Reader:
    """Reads all of the code, tests and notebooks too."""

    def __init__(self, root: Path) -> None:
        paths = tree.walk(root).all_code
        own = code.OwnModules(paths)
        parsed = code.Files(root)
        read = {path: parsed.usage(path) for path in paths}
        self.files = [own.without_own_tensorflow(file) for file in read.values() if isinstance(file, Usage)]
        self.names = Names(self.files)
        if unread := [path for path, file in read.items() if not isinstance(file, Usage)]:
            progress.warn(f"not searched for what would break, as too large or not Python 3: {some(unread)}")

    def between(self, old: Sequence[Choice], new: Choice) -> list[Break]:
        """What fails with the new choice, and with none of the old."""
        known = {cause for choice in old for cause, _ in self._breaks(choice)}
        return sorted({found for cause, found in self._breaks(new) if cause not in known})

    def _breaks(self, choice: Choice) -> Iterator[tuple[object, Break]]:
        """Each with what it is about, which is the same for every release."""
        release = choice.release
        has_keras_3 = api_names.has_keras_3(release) and not choice.legacy_keras
        with_keras_2 = set(self.names.missing(release, keras_2=True))
        for use in self.names.missing(release, keras_2=choice.legacy_keras):
            lacker = release if use in with_keras_2 else "Keras 3"
            yield use, Break(use.path, use.line, f"uses {use.name}{use.remark}, which {lacker} {use.trouble}")
        ended = {name for name, companion in choice.companions.items() if companion.limit is None}
        for file in self.files:
            for found in file.imports:
                if not found.place.is_guarded and ended.intersection(import_names.providers(found.module)):
                    what = f"imports {found.top}, which has no release for TensorFlow {release}"
                    yield (file.path, found), Break(file.path, found.line, what)
            if file.lr_line and (has_keras_3 or ignores_lr(release)):
                fate = "Keras 3 refuses" if has_keras_3 else f"{release} ignores"
                what = f"gives an optimizer lr=, which {fate}; write learning_rate="
                yield (file.path, has_keras_3), Break(file.path, file.lr_line, what)
            for habit in file.keras_2_habits if has_keras_3 and self.names.uses_keras else ():
                yield (file.path, habit), Break(file.path, habit.line, habit.name)
