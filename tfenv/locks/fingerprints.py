"""The fingerprints that locks and receipts store. Each form is written out here, and none may ever change."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tfenv.credentials import redact
from tfenv.resolve.plan import Choice, Plan
from tfenv.spec import local
from tfenv.spec.request import Request
from tfenv.target.model import Target

CHOICE_KEYS = (
    "tensorflow",
    "distribution",
    "python",
    "platform",
    "backend",
    "stack",
    "cuda",
    "cudnn",
    "ptxas",
    "legacy_keras",
    "wheel",
    "runtime",
)


def fingerprint(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def choice_form(choice: Choice) -> dict[str, Any]:
    """The keys that format 1 lacked count only when they are set."""
    values = {key: getattr(choice, key) for key in CHOICE_KEYS}
    return {key: value for key, value in values.items() if value or key not in ("wheel", "runtime")}


def of_plan(plan: Plan) -> str:
    """What the lock of a request depends on, once the resolver has chosen."""
    request = plan.request
    form = [choice_form(plan.choice), list(map(redact, request.packages)), list(map(redact, request.channels))]
    if later := _later_keys(request):
        form.append(later)
    if any(wanted.path(request.root) for wanted in request.wanted()):
        form.append(str(request.root))  # No team shares this one, and `-e .` means another package in each folder.
    return fingerprint(form)


def of_inputs(request: Request, targets: Sequence[Target]) -> str:
    """What one platform's lock depends on. Order, spelling and the machines' names do not count."""
    request = request.on(targets[0].platform)
    form: list[object] = [_request_words(request), sorted({_machine(target) for target in targets})]
    if later := _later_keys(request):
        form.append(later)
    if request.reads_project:
        form.append("pyproject")
    return fingerprint(form)


def is_of_inputs(stored: str | None, request: Request, targets: Sequence[Target]) -> bool:
    """Whether a stored fingerprint is that of these inputs, in any of the forms that mean the same."""
    if stored == of_inputs(request, targets):
        return True
    unmarked = replace(request, reads_project=False)  # It matches where pyproject.toml adds nothing.
    whole = tuple(str(request.root / item) if item.startswith(".") else item for item in request.channels)
    own = tuple(line for line in request.packages if line not in request.repeated)
    forms = (unmarked, replace(unmarked, channels=whole), replace(unmarked, packages=own))
    return any(stored == of_inputs(form, targets) for form in forms)


def _later_keys(request: Request) -> dict[str, object]:
    """What format 1 could not ask for. A key counts only when it is set, so older fingerprints stay as they are.

    Hashes are not here: they are checked against the lock itself.
    """
    finder = request.finder
    keys = {
        "tf-wheel": redact(request.tf_wheel or ""),
        "runtime": request.runtime,
        "conda": request.conda,
        "constraints": list(map(redact, request.constraints)),
        "overrides": list(map(redact, request.overrides)),
        "indexes": list(map(redact, request.indexes)),
        "as-of": request.as_of,
        "imports": request.imports,
        "groups": {name: list(map(redact, lines)) for name, lines in request.groups.items()},
        "requires-python": request.requires_python,
        "tensorflow-lines": request.tensorflow_lines,
        "index": redact(finder.index or ""),
        "no-index": finder.no_index,
        "find-links": list(map(redact, finder.find_links)),
        "only-binary": sorted(finder.only_binary),
        "no-binary": sorted(finder.no_binary),
        "pre": finder.pre,
        "by-name": [[name, redact(index)] for name, index in finder.by_name],
        "local": local.digests(request),
    }
    return {key: value for key, value in keys.items() if value}


def _request_words(request: Request) -> list[str]:
    """These look like options because format 1 began so. They stay as they are if an option is ever renamed."""
    pairs = [
        ("--tf", request.tf),
        ("--python", request.python),
        ("--backend", None if request.backend == "auto" else request.backend),
        ("--keras", request.keras),
        *(("--with", package) for package in request.packages),
        *(("--channel", channel) for channel in request.channels),
    ]
    words = []
    for key, value in pairs:
        if value:
            words += [key, redact(value)]
    if request.cpu:
        words.append("--cpu")
    if request.allow_unsupported:
        words.append("--allow-unsupported")
    return words


def _machine(target: Target) -> str:
    def quoted(text: str | None) -> str:
        return "None" if text is None else f"'{text}'"

    capabilities = ", ".join(quoted(item) for item in sorted({gpu.kind for gpu in target.gpus}))
    parts = [quoted(target.platform), quoted(target.driver), f"[{capabilities}]", quoted(target.glibc)]
    return f"({', '.join(parts)}, {target.avx}, {target.wsl})"
