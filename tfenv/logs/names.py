"""Clues from a `tf.` or `keras.` name that is missing: the table of names says which releases have it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from tfenv.catalog import api_names, recipes
from tfenv.dotted import major, numbers
from tfenv.logs import causes
from tfenv.logs.causes import LIKELY, POSSIBLE, SURE, Clue, Cure, clue
from tfenv.logs.logscan import Found, Search
from tfenv.logs.setting import Setting
from tfenv.wording import span

_MODULE = r"((?:tensorflow|tensorflow_core|keras|tf_keras)(?:\.\w{1,60}){0,10})"
_PUBLIC = r"(?:tf|tensorflow|keras)(?!\.(?:python|src|api|_api|core)\b)"
SEARCHES = {
    "refused-keyword": Search(
        "unexpectedkeyword",
        r"(?:\b(\w{1,80})\(\) )?got an unexpected keyword argument '(\w{1,80})'?",
        spaced=True,
        keep_case=True,
    ),
    "refused-by-layer": Search(
        "keywordargument",
        r"(?:keywordargumentnotunderstood:',u?|unrecognizedkeywordargumentspassedto\w{1,60}:\{)'(\w{1,80})'",
        keep_case=True,
    ),
    "refused-by-optimizer": Search(
        "notrecognized|tooptimizer",
        r"(?:argument\(s\) not recognized: \{'|argument passed to optimizer: )(\w{1,80})",
        spaced=True,
    ),
    "not-whole": Search("unknownlocation|partiallyinit", r"unknownlocation|partiallyinitializedmodule"),
    "lacking-attribute": Search(
        "objecthasnoattribute", r"'(\w{1,80})'objecthasnoattribute'(\w{1,80})'", keep_case=True
    ),
    "torch": Search.for_text("torch"),
    "no-attribute": Search("hasnoattribute", rf"module'{_MODULE}'hasnoattribute'(\w{{1,80}})'", keep_case=True),
    "no-module": Search("nomodulenamed", rf"nomodulenamed'{_MODULE}'", keep_case=True),
    "no-import": Search("cannotimportname", rf"cannotimportname'(\w{{1,80}})'from'{_MODULE}'", keep_case=True),
    # Python 3.6 and older name no module, but the line above does.
    "no-import-3.6": Search(
        "cannotimportname",
        rf"from {_MODULE} import [\w ,]{{1,200}} importerror: cannot import name '?(\w+)\b'?(?!'| from)",
        spaced=True,
        keep_case=True,
    ),
    "no-name-3.6": Search("cannotimportname", r"cannotimportname'(\w{1,80})'(?!from')", keep_case=True),
    "no-module-2.7": Search(
        "nomodulenamed", r"no module named ((?:tensorflow|keras)(?:\.\w+)*)\b", spaced=True, keep_case=True
    ),
    "no-attribute-2.7": Search("'module'object", r"'module'objecthasnoattribute'(\w{1,80})'", keep_case=True),
    "no-part-2.7": Search("nomodulenamed", r"no module named (\w[\w.]{0,80})", spaced=True, keep_case=True),
    "used": Search("error", rf"(?<![\w./\\'])({_PUBLIC}(?:\.\w{{1,60}}){{1,8}})", spaced=True, keep_case=True),
    "imported": Search(
        "error",
        rf"from ({_PUBLIC}(?:\.\w{{1,60}}){{0,8}}) import (\w{{1,80}})",
        spaced=True,
        keep_case=True,
    ),
    "unknown-object": Search(
        "unknown",
        r"unknown (layer|optimizer|activation)(?: function)?: ?'?(\w{1,80})",
        spaced=True,
        keep_case=True,
    ),
    # The package of the last frame, which is the one that asked for the name.
    "asker": Search(
        "error:",
        r"-packages[/\\]+(\w+)[/\\](?:(?!-packages|file').){0,600}?(?:attribute|import|found)error:",
    ),
}
# The names of which the table knows every one: the public ones, as deep as it goes.
_CATALOGUED = re.compile(
    r"tf(?!\.(?:python|core|compiler|contrib|examples|tools|raw_ops|compat\.v\d\.(?:compat|contrib))\b)(\.[^\W_]\w*){1,5}"
    r"|keras(?!\.(?:src|api)\b)(\.[^\W_]\w*){1,2}"
)
_RARELY_SEEN_BEFORE = (1, 8)
# Where the public modules really live, from one release to the next.
_HOMES = [
    (re.compile(r"^tensorflow\.python\.util\.compat\b"), "tf.compat"),
    (
        re.compile(r"^(?:keras\._tf_keras|(?:tf_)?keras\.api\._v2|tensorflow(?:_core)?\.python\.keras\.api\._v\d)\."),
        "tf.",
    ),
    (re.compile(r"^(?:tf_)?keras\.api\._v1\."), "tf.compat.v1."),
    (re.compile(r"^tensorflow(?:_core)?(?:\._api\.v\d|\.tools\.api\.generator\.api)?\b"), "tf"),
    (re.compile(r"^keras\.api\b(?=\.[a-z]|\.[A-Z])"), "keras"),
]


def clues(found: Found, setting: Setting) -> Iterator[Clue]:
    yield from _newer_objects(found, setting)
    used = _used(found)
    askers = set(found.words("asker"))
    members = {line for _, line in found.each("no-attribute", "no-import")}
    for name, line in _missing(found, used):
        if _is_a_typo(name, found):
            continue
        # The source line can show more of the name than the error, and so narrow the releases.
        fuller = [other for other in used if other.startswith(f"{name}.") and _having(other)]
        fullest = min(fuller, key=lambda other: len(_having(other)), default=name)
        releases = setting.releases
        has_module = line in members or (name.startswith("tf.contrib.") and api_names.is_listed(name))
        if has_module and (holders := _having(name.rpartition(".")[0])):
            releases = tuple(release for release in releases if release in holders)
        yield from _judged(name, fullest, line, releases, askers)


def typo(found: Found) -> str | None:
    """A name that the program's own code asks for, and that no release has."""
    return next((name for name, _ in _missing(found, _used(found)) if _is_a_typo(name, found)), None)


def _is_a_typo(name: str, found: Found) -> bool:
    # TensorFlow's lazy modules raise on the program's behalf. Any other package that asks has been tested.
    is_asked_by_a_package = set(found.words("asker")) - {"tensorflow", "tensorflow_core"}
    if is_asked_by_a_package or "not-whole" in found or "tensorflow" in found.words("importing"):
        return False
    module = name.rpartition(".")[0]
    if not _CATALOGUED.fullmatch(name) or _is_before_1(name) or api_names.is_listed(name):
        return False
    return module in ("tf", "keras") or api_names.is_listed(module)


def _is_before_1(name: str) -> bool:
    return name in recipes.table("causes")["before-1"]["names"].split()


def _used(found: Found) -> list[str]:
    return [_public(".".join(parts)) for parts, _ in found.each("imported", "used")]


def _newer_objects(found: Found, setting: Setting) -> Iterator[Clue]:
    """A saved model that names a layer, an optimizer or an activation that only later releases have."""
    home_made = recipes.table("causes")["keras-objects"]["home-made"].split()
    for (kind, member), line in found.each("unknown-object"):
        module = f"tf.keras.{kind.lower()}s"
        having = _having(f"{module}.{member}")
        is_listed = having != _having(module)  # The table takes any other member to be wherever its module is.
        if is_listed and having and member not in home_made and not set(setting.releases) <= set(having):
            note = f"{module}.{member} is in TensorFlow {span(having, recipes.releases())}."
            yield clue("saved-model-incompatible", LIKELY, line, note=note, cure=Cure(releases=having))


def _missing(found: Found, used: Sequence[str]) -> Iterator[tuple[str, str]]:
    for parts, line in found.each("no-attribute", "no-module", "no-module-2.7", "no-import-3.6"):
        yield _public(".".join(parts)), line
    for (name, module), line in found.each("no-import"):
        yield _public(f"{module}.{name}"), line
    # A notebook prints more lines between the import and the error.
    for (part,), line in found.each("no-name-3.6"):
        yield from ((name, line) for name in used if name.endswith(f".{part}"))
    # Python 2 names only the part that is missing, so the source line has to supply the rest.
    for (part,), line in found.each("no-attribute-2.7", "no-part-2.7"):
        part = part.partition(".")[0]
        if whole := next((name for name in used if part in name.split(".")[1:]), None):
            yield f"{whole.partition(f'.{part}')[0]}.{part}", line


def _public(name: str) -> str:
    for pattern, home in _HOMES:
        name = pattern.sub(home, name)
    return name


def _having(name: str) -> tuple[str, ...]:
    if name.startswith(("tf.compat.v1.contrib", "tf.contrib")):  # 2.0 has a contrib that only raises an error.
        library = ".".join(name.replace(".compat.v1", "").split(".")[:3])
        return tuple(release for release in api_names.releases_with(library) if major(release) == 1)
    return api_names.releases_with(name)


def _judged(missing: str, name: str, line: str, releases: tuple[str, ...], askers: set[str]) -> Iterator[Clue]:
    """`missing` is what the error names, `name` what the code uses of it, and `releases` those the log can be from."""
    if missing == "tf" and "tensorflow_core" not in line:
        yield clue("tensorflow-missing", SURE, line)
    if "." not in missing or name.startswith("tf_keras"):
        return
    if _is_before_1(missing):
        is_keras = missing.startswith("keras.")
        era = "Keras 1" if is_keras else "TensorFlow 0.x"
        fix = f"{missing} is from {era}, which tfenv does not build. The next version renamed it, so change the code."
        yield clue("keras-mismatch" if is_keras else "tensorflow-too-new", LIKELY + 20, line, fix=fix, cure=None)
        return
    is_keras = name.startswith(
        ("keras.", "tf.keras.", "tf.compat.v1.keras.", "tf.python.keras.", *api_names.served_by_keras())
    )
    # tf.__internal__ exists for Keras, and for tensorflow-estimator.
    keras_asked = askers & {"keras", "tf_keras"} or (".__internal__" in name and not askers)
    if name.startswith("tf.") and keras_asked and "keras" not in name:
        note = f"The installed Keras needs {name} of TensorFlow."
        yield clue("keras-mismatch", LIKELY + 20, line, note=note, cure=Cure(packages=("keras",)))
        return
    having = _having(name)
    # The log's release is one that lacks the name, whatever else it seems to be.
    lacking = [release for release in recipes.releases() if release not in _having(missing)]
    suspects = [release for release in releases if release in lacking]
    if name.startswith("keras."):
        yield _of_keras(name, line, having)
    elif name in ("tf.__version__", "tf.__file__", "tf.__path__"):
        yield clue("tensorflow-damaged", LIKELY, line)
    elif not having:
        yield clue("tensorflow-too-old", POSSIBLE, line, cure=None, note=f"tfenv knows no release that has {name}.")
    elif not suspects:
        yield _unexplained(missing, line, is_keras)
    else:
        yield _of_tensorflow(name, line, having, suspects, is_keras)


def _unexplained(name: str, line: str, is_keras: bool) -> Clue:
    """The table knows no release that lacks the name: it is private, or so basic that no release does."""
    if is_keras:
        return clue("keras-mismatch", LIKELY, line, cure=Cure(keras="2"))
    if name.count(".") == 1:
        return clue("tensorflow-damaged", LIKELY, line)
    note = f"{name} is not a public name that tfenv knows, so the release that has it is unknown."
    return clue("tensorflow-too-new", LIKELY, line, cure=None, note=note)


def _of_tensorflow(name: str, line: str, having: tuple[str, ...], suspects: list[str], is_keras: bool) -> Clue:
    note = f"{name} is in TensorFlow {span(having, recipes.releases())}."
    cure = Cure(releases=having, lacking=tuple(suspects))
    # A name that came and went is also missing from the releases before it.
    could_be_older = not is_keras and numbers(suspects[0]) < numbers(having[-1])
    weight = LIKELY + 25 if could_be_older else SURE
    found = clue("keras-mismatch" if is_keras else "tensorflow-too-new", weight, line, note=note, cure=cure)
    if numbers(suspects[-1]) < numbers(having[-1]):
        # A name that only the oldest releases lack is far more often missing from a damaged installation.
        if name.count(".") == 1 and numbers(suspects[-1]) < _RARELY_SEEN_BEFORE and len(suspects) > 1:
            return clue("tensorflow-damaged", LIKELY, line, note=note)
        return replace(found, cause="keras-mismatch" if is_keras else "tensorflow-too-old", weight=LIKELY + 20)
    if major(having[-1]) == 1 and major(suspects[-1]) > 1:
        kept = name.replace("tf.", "tf.compat.v1.", 1)
        is_kept = recipes.releases()[-1] in _having(kept) and name.count(".") == 1
        return replace(found, cause="tf1-code-on-tf2", note=f"{note} 2.x has it as {kept}." if is_kept else note)
    if is_keras and having[-1] == api_names.last_with_keras_2():
        cure = Cure(keras="2", lacking=tuple(suspects))
        return replace(found, note=f"{note} Keras 3 dropped it.", cure=cure, mendable=True)
    return found


def _of_keras(name: str, line: str, having: tuple[str, ...]) -> Clue:
    versions = api_names.keras_versions_with(name)
    every = tuple(recipes.table("api-names")["keras"])
    if not having or name.startswith("keras.src") or versions == every:
        return _unexplained(name, line, is_keras=True)
    # A name that was gone by 2.4, and is back for a while, is by then one of Keras's inner modules.
    old = [keras.version for keras in api_names.standalone_keras()]
    if versions[0] in old and old[-1] not in versions and api_names.last_with_keras_2() not in versions:
        versions = tuple(version for version in versions if version in old)
    # Before Keras took TensorFlow's number, the release does not decide its version.
    series = [keras for keras in api_names.standalone_keras() if keras.version == versions[-1]]
    if series:
        cure = Cure(releases=series[0].releases, packages=(f"keras{series[0].limit}",))
    else:
        own = {release for keras in api_names.standalone_keras() for release in keras.releases}
        cure = Cure(releases=tuple(release for release in having if release not in own))
    return clue("keras-mismatch", SURE, line, note=f"{name} is in Keras {span(versions, every)}.", cure=cure)


def signature_clues(found: Found) -> Iterator[Clue]:
    """From a keyword that a function refuses, or an attribute that one of Keras's objects lacks."""
    entries = causes.table().values()
    arguments = {word: item for entry in entries for word, item in entry.arguments.items()}
    attributes = {word: item for entry in entries for word, item in entry.attributes.items()}
    refused = list(found.each("refused-keyword"))
    for refuser in ("layer", "optimizer") if "loading" not in found else ():
        refused += [((refuser, keyword), line) for (keyword,), line in found.each(f"refused-by-{refuser}")]
    for (function, keyword), line in refused:
        function = function.removesuffix("_v2")  # The function behind a name in 2.x often ends so.
        if known := arguments.get(f"{function}.{keyword}") or arguments.get(keyword):
            yield replace(known, evidence=line)
    for (holder, attribute), line in found.each("lacking-attribute"):
        if "torch" in found or not _is_keras_class(holder):  # PyTorch has classes with the same names.
            continue
        if known := attributes.get(f"{holder}.{attribute}") or attributes.get(attribute):
            yield replace(known, evidence=line)
        elif attribute.startswith("_") and not attribute.startswith("__"):
            note = f"{attribute} is private to some versions of Keras: the code is for another, or mixes two."
            yield clue("keras-mismatch", LIKELY, line, note=note, cure=None)


def _is_keras_class(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in recipes.table("causes")["keras-objects"]["classes"].split())
