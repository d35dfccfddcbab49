"""`explain`: takes a log or a saved model, and gives advice that suits the project that the user is in."""

from __future__ import annotations

from pathlib import Path
from typing import IO

from tfenv.diagnose import projects, saved_models
from tfenv.errors import InputError
from tfenv.logs.explain import Explanation, explain_log
from tfenv.paths import StrPath
from tfenv.project.importers import models


def explain(log: str | Path | IO[bytes], *, project: StrPath | None = None) -> Explanation:
    """Diagnose a log, given as its text, its Path, or a binary stream. For a saved model's Path, say what wrote it.

    If the folder `project` is in a project, the commands change that project.
    """
    within = projects.project_at(project)
    if not isinstance(log, Path):
        return explain_log(log, within)
    try:
        if model := models.find(log):
            return saved_models.explain(model, within)
        with log.open("rb") as stream:
            return explain_log(stream, within)
    except OSError as error:
        raise InputError("unreadable-file", f"cannot read the log {log}", found=error.strerror) from None
