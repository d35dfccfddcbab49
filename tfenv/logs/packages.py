"""Clues about which package is to blame: one that is absent, or that does not suit TensorFlow or another."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tfenv.catalog import companions, recipes
from tfenv.logs import causes
from tfenv.logs.causes import LIKELY, SURE, Clue, Cure, clue
from tfenv.logs.logscan import Found, Search
from tfenv.logs.setting import Setting, companion_names, package_of
from tfenv.wording import span

_ABOUT_NAMES = ("tf1-code-on-tf2", "tensorflow-too-new", "tensorflow-too-old", "tensorflow-damaged", "keras-mismatch")
# Python's import machinery has frames too, but the frame before them is the one that asked.
_NEXT_FRAME = r"-packages|file'(?!<frozen|[^']{0,200}importlib)|file[~/]|<ipython|cellin\["
_KINDS = "import|modulenotfound|attribute|type|key|index|value|runtime|name|syntax|system|notfound|recursion"
SEARCHES = {
    "any-frame": Search("line", r"file'[^']{1,300}',line\d"),
    "bad-ops": Search(
        "symbol",
        r"[/\\](t[a-z_]{3,40})[/\\](?:python|custom_ops|core|tensorflow)[/\\][\w/\\.-]{0,120}\.(?:so|dylib)"
        r"(?::undefinedsymbol|,\w{1,10}\):symbolnotfound)",
    ),
    "raised": Search(
        "error:",
        rf"-packages[/\\]+(\w+)[/\\.]((?:(?!{_NEXT_FRAME}).){{0,900}}?)"
        rf"(?P<quote>(?:{_KINDS})error):(?!traceback)(.{{0,160}})",
    ),
    "importing": Search(
        "__init__.py",
        r"-packages[/\\]+(\w+)[/\\]+__init__\.pyc?(?:(?:',line\d+,|:\d+[:,]?)?in<module>|:\d+(?![\d,]))",
    ),
    "lacking": Search(
        "tensor|keras|tf_",
        r"(?:cannotimportname'\w{1,80}'from'|error:module'(?=[\w.]{1,200}'hasno)|nomodulenamed'(?=\w{1,60}\.))"
        r"((?:tensor|keras|tf_)\w{0,40})",
    ),
    "loading": Search("from_config|_deserialize_model", r"in(?:\w{0,20}\.|model_)?from_config|in_deserialize_model"),
}
_OWNER = re.compile(r"(?:cannotimportname'\w+'from|(?:partiallyinitialized)?module|nomodulenamed)'([\w.]+)'")
_KEYWORD = re.compile(r"unexpectedkeywordargument'(\w+)'")
_OBJECT = re.compile(r"(?:typeobject)?'(\w+)'(?:object)?hasnoattribute")
# One of these in the wrong place is nearly always the caller's mistake.
_PLAIN_VALUES = re.compile(
    r"nonetype|list|tuple|dict|str|bytes|bool|(?:int|float)\d*|function|method|generator|dataframe|series|\w*dataset"
)
_TENSORFLOW = ("tensorflow", "tensorflow_core")
_VAGUE = ("tensorflow-too-new", "tensorflow-too-old")


def blamed(clues: Sequence[Clue], found: Found, setting: Setting) -> Iterator[Clue]:
    """The clues, with a missing name laid at the door of the companion whose code asked for it."""
    known = _add_ons()
    askers = [package_of(module) for module in found.words("asker")]
    culprit = next((name for name in askers if name in known), None)
    # Lazy loaders raise on the asker's behalf, and people leave the frames out of what they paste.
    if culprit is None and (set(askers) & {"tensorflow", "keras"} or "any-frame" not in found):
        culprit = next((name for name in reversed(setting.packages) if name in known), None)
    for item in clues:
        lacks_tf_keras = item.cure is not None and "tf-keras" in item.cure.packages
        if culprit and item.cause in _ABOUT_NAMES and item.fatal and not lacks_tf_keras:
            yield _mismatch(culprit, LIKELY + 25, item.evidence, setting)
        elif item.cause == "companion-mismatch" and item.cure and item.cure.packages and not item.note:
            yield replace(item, note=_note(item.cure.packages[0], setting))
        else:
            yield item


def clues(found: Found, setting: Setting) -> Iterator[Clue]:
    for (module,), line in found.each("bad-ops"):
        if (name := package_of(module)) in _add_ons():
            yield _mismatch(name, SURE, line, setting)


def _add_ons() -> set[str]:
    return companion_names() - {"keras", "tf-keras"}


def _mismatch(name: str, weight: int, evidence: str, setting: Setting) -> Clue:
    return clue("companion-mismatch", weight, evidence, note=_note(name, setting), cure=Cure(packages=(name,)))


def _note(name: str, setting: Setting) -> str:
    served = [release for release in recipes.releases() if companions.of(release)[name].limit is not None]
    if not set(served) & set(setting.releases):
        instead = companions.of(setting.releases[-1])[name].instead
        return f"{name} serves TensorFlow {span(served)}" + (f": {instead}." if instead else ".")
    if setting.release and (limit := companions.of(setting.release)[name].limit):
        return f"TensorFlow {setting.release} goes with {name}{limit}."
    return f"Here that is {name}."


def from_traceback(known: Sequence[Clue], found: Found) -> Iterator[Clue]:
    """At most one clue, from where an error was raised, and none if the `known` ones already account for an error.

    The program's own code cannot make TensorFlow fail to import, or one installed package miss a part of another.
    """
    # A private name that the table of names lacks says less than the place where it was missed.
    firm = [item for item in known if item.cure or item.cause not in _VAGUE or item.weight > LIKELY]
    firm = [item for item in firm if item.fatal is not False and not causes.table()[item.cause].symptom]
    if any(item.weight >= LIKELY for item in firm):
        return
    guesses = [
        _judged(raiser, frame, kind, message, line, found)
        for (raiser, frame, kind, message), line in found.each("raised")
    ]
    guesses += [_blame(module, line) for (module,), line in found.each("lacking") if module not in _TENSORFLOW]
    explained = {item.evidence for item in firm}
    yield from [guess for guess in guesses if guess and guess.evidence not in explained][:1]


def _judged(raiser: str, frame: str, kind: str, message: str, line: str, found: Found) -> Clue | None:
    """`raiser` is the package of the last frame, and `frame` the rest of that frame, with its source."""
    importing = sorted(found.words("importing"))
    missing = _OWNER.match(message)
    owner = missing[1].partition(".")[0] if missing else raiser
    if any(module in _TENSORFLOW for module in importing):
        if "_pb2.py" in frame and not missing:  # Code that protobuf generated calls nothing but protobuf.
            return _blame("google", line)
        # Of two packages that disagree, TensorFlow is the one to keep.
        culprit = raiser if owner in _TENSORFLOW else owner
        note = f"Importing TensorFlow failed over {culprit}."
        return _blame(culprit, line) or clue("python-dependency-drift", LIKELY + 1, line, note=note)
    if missing and _is_family(raiser):
        return _missed_by_family(raiser, owner, missing, line)
    if culprit := next(filter(_is_family, importing), ""):
        return _blame(culprit, line)
    if not _is_family(raiser):
        return _blame(owner, line) if missing and kind == "importerror" and owner != raiser else None
    if "loading" in found and kind in ("typeerror", "keyerror", "attributeerror", "indexerror"):
        return clue("saved-model-incompatible", LIKELY, line, cure=None)
    # TensorFlow's frames are where the caller's own mistakes come to light.
    if raiser not in _TENSORFLOW and _is_raisers_own(frame, message):
        return _blame(raiser, line)
    return None


def _missed_by_family(raiser: str, owner: str, missing: re.Match[str], line: str) -> Clue | None:
    if owner in _TENSORFLOW:
        is_private = ".python" in missing[1]
        return _blame(raiser, line) if is_private or raiser not in _TENSORFLOW else None
    if missing[0].startswith("nomodulenamed"):
        return None
    return _blame(owner, line) or _blame(raiser, line)


def _is_raisers_own(frame: str, message: str) -> bool:
    """Whether the refused keyword or the object is one that the frame's code chose, and did not only pass on."""
    keyword = _KEYWORD.search(message)
    if keyword and f"{keyword[1]}=" in frame:
        return True
    holder = _OBJECT.match(message)
    return holder is not None and not _PLAIN_VALUES.fullmatch(holder[1])


def _is_family(module: str) -> bool:
    return module.startswith(("tensorflow", "tensorboard", "keras", "tf_")) or _companion(module) is not None


def _companion(module: str) -> str | None:
    name = package_of(module)
    return name if name in companion_names() else None


def _blame(module: str, line: str) -> Clue | None:
    """The cause for a wrong version of this module's package, if it is TensorFlow's, or of its family."""
    table = recipes.table("causes")["modules"]
    if module in table:
        if table[module] == "keras-mismatch":
            note = "Keras is for another TensorFlow, or the code mixes two Kerases."
            return clue("keras-mismatch", LIKELY + 1, line, note=note, cure=Cure(packages=("keras",)))
        return clue(table[module], LIKELY + 1, line)
    if name := _companion(module):
        return clue("companion-mismatch", LIKELY + 1, line, note=f"Here that is {name}.", cure=Cure(packages=(name,)))
    if _is_family(module) and package_of(module):
        note = f"Here that is {package_of(module)}, which tfenv has no table for."
        return clue("companion-mismatch", LIKELY + 1, line, note=note, cure=None)
    return None
