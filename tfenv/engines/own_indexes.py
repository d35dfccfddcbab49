"""Holds uv to the indexes that a request names: each must answer, and a name that is tied to one comes from it."""

from __future__ import annotations

import html
import re
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from packaging.utils import canonicalize_name

from tfenv import paths, process
from tfenv.catalog.platforms import PYTHONS
from tfenv.credentials import redact
from tfenv.errors import FetchError
from tfenv.net import indexes, refusals
from tfenv.net.client import Client, Interrupted, NotFoundError, describe
from tfenv.net.fetch import OFFLINE_HINT, Store
from tfenv.net.indexes import File
from tfenv.resolve.plan import Choice
from tfenv.spec import requirement
from tfenv.spec.request import Request, Sources
from tfenv.wording import command_line

_RISK = "its packages then come from the default index, where a stranger may own a private name"
# What each run has read for a name and its index; with no name, why that index cannot be read.
_read: WeakKeyDictionary[Client, dict[tuple[str | None, str], list[File] | FetchError]] = WeakKeyDictionary()


class UnreachableIndexError(FetchError):
    """No other index may stand in for it."""

    index: str  # as the request has it
    is_extra: bool

    @classmethod
    def of(cls, sources: Sources, index: str, found: str | None, hints: tuple[str, ...] = ()) -> UnreachableIndexError:
        is_extra = index in sources.indexes and index not in dict(sources.finder.by_name).values()
        hints = hints or ("check the network, the proxy and the index's address",)
        if is_extra:
            origin = sources.declared_in.get(index)
            change = f"take it out of {origin}" if origin else "leave that --index out"
            hints += (f"if it is gone for good, {change}: {_RISK}",)
        error = cls("download-failed", f"cannot reach the project's index {index}", found=found, hints=hints)
        error.index = index
        error.is_extra = is_extra
        return error

    def with_option(self) -> UnreachableIndexError:
        """For somebody else's code, whose files need not be edited."""
        kept = self.hints[:-1] if self.is_extra else self.hints
        option = command_line("--without-index", redact(self.index))
        when = "it is gone for good" if self.is_extra else "it was only a mirror"
        self.hints = (*kept, f"if {when}, run the command again with `{option}`: {_RISK}")
        return self


def before_solving(store: Store, choice: Choice, requirements: Sequence[str]) -> dict[str, FetchError]:
    """As `tie`. Raises at once where the solve is sure to need what it cannot have."""
    _refuse_offline(store.client)
    missing = tie(store, choice.platform, [choice.python])
    for wanted in map(requirement.parse, requirements):
        if wanted.name in missing and wanted.applies(choice.platform, choice.python) and not wanted.place:
            raise missing[wanted.name or ""]
    return missing


def tie(store: Store, platform: str, pythons: Sequence[str] = PYTHONS) -> dict[str, FetchError]:
    """Put a folder first among the client's indexes, with the page of each tied name from that name's own index.

    uv takes a name from the first index that has a page for it, even an empty one, whoever asks for that name.
    Returns the reason for each page that is empty.
    """
    client = store.client
    ties = [(requirement.parse(text), index) for text, index in client.sources.finder.by_name]
    if not ties:
        return {}
    tied = {item.name or "": index for item, index in ties if any(item.applies(platform, one) for one in pythons)}
    folder = store.cache.scratch / "tied"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    if f"{folder.as_uri()}/" not in client.indexes:
        client.indexes.insert(0, f"{folder.as_uri()}/")
    for item, _ in ties:
        client.pages.pop(item.name or "", None)

    children = process.Children()
    with ThreadPoolExecutor(8) as pool:
        pages = list(pool.map(partial(children.call, _page, client), tied.items()))
    missing = {}
    for name, page in zip(tied, pages, strict=True):
        if isinstance(page, FetchError):
            missing[name] = page
        client.pages[name] = [] if isinstance(page, FetchError) else page
        paths.write(folder / name / "index.html", "\n".join(_link(client, file) for file in client.pages[name]))
    return missing


def raise_if_unreachable(client: Client, report: str, missing: dict[str, FetchError]) -> None:
    """After uv has failed: raise if that is the fault of one of the request's indexes."""
    for name, error in missing.items():
        if name in re.findall(r"[\w.-]*\w", report):
            raise error
    sources = client.sources
    searched = [] if client.offline or sources.finder.no_index else [*sources.indexes, sources.finder.index]
    for index in filter(None, searched):
        address = client.address(index, "index")
        if address.startswith("http") and (error_found := _fault(client, index, f"{address}/pip/", report)):
            raise error_found


def require_in_use(client: Client, request: Request, firm: Request) -> None:
    """A host that has dropped its index may answer "not found" to everything, which uv takes for "try the next"."""
    names = [wanted.name for wanted in request.wanted() if wanted.name and not wanted.place]
    names += [requirement.parse(line).name or "" for line in request.constraints]
    for index in () if client.offline else request.indexes:
        address = client.address(index, "index") + "/"
        if index in firm.indexes or not address.startswith("http"):
            continue
        pages = [address, *(f"{address}{name}/" for name in (*names, "tensorflow"))]
        if all(_is_not_found(client, page) for page in pages):
            found = "it has no front page, and none of the project's packages"
            raise UnreachableIndexError.of(
                request.sources(), index, found, ("check its address, and whether it needs a login",)
            )


def _is_not_found(client: Client, url: str) -> bool:
    """Any other failure is left to the solve, which is more patient."""
    try:
        client.get(url).close()
    except NotFoundError:
        return True
    except (FetchError, Interrupted, *client.transport.ERRORS):
        pass
    return False


def _fault(client: Client, index: str, url: str, report: str) -> UnreachableIndexError | None:
    """One try is enough, since uv has been patient."""
    is_named = urlsplit(url).netloc in report
    try:
        with client.get(url) as response:
            text = response.text.lower()
    except NotFoundError:
        return None
    except FetchError as error:
        if error.cause != "download-failed" or not is_named:
            return None
        return UnreachableIndexError.of(client.sources, index, error.found, error.hints)
    except (Interrupted, *client.transport.ERRORS) as error:
        refusal = refusals.of_connection(url, error)
        if refusal and refusal.cause != "download-failed":
            return None
        return UnreachableIndexError.of(client.sources, index, describe(error), refusal.hints if refusal else ())
    if "pip-" not in text and "<html" in text:
        return UnreachableIndexError.of(client.sources, index, "it answers with a page that is not an index's")
    return None


def _refuse_offline(client: Client) -> None:
    """With no network, uv passes over an index whose page it has not kept, and takes the name from the next."""
    own = [] if client.sources.finder.no_index else [*client.sources.indexes, client.sources.finder.index]
    for index in filter(None, own if client.offline else ()):
        address = client.address(index, "index") + "/"
        if address.startswith("http") and address != client.indexes[-1]:
            message = f"--offline was given, but a solve must ask {index} which packages it has"
            raise FetchError("offline", message, hints=[OFFLINE_HINT])


def _page(client: Client, pair: tuple[str, str]) -> list[File] | FetchError:
    name, index = pair
    known = _read.setdefault(client, {})
    if (None, index) in known:  # The other pages would only fail in turn.
        return known[None, index]
    if pair not in known:
        try:
            known[pair] = files_at(client, name, index)
        except FetchError as error:
            if error.cause == "download-failed":
                error = UnreachableIndexError.of(client.sources, index, error.found or error.message, error.hints)
            known[pair] = known[None, index] = error
    if not known[pair]:
        hint = "check the name, and whether the index shows it only after a login"
        message = f"the project takes {name} from {index}, which does not have it"
        return FetchError("solve-failed", message, hints=[hint])
    return known[pair]


def files_at(client: Client, name: str, index: str) -> list[File]:
    address = client.address(index, "index") + "/"
    if address == client.default_index and client.behind_mirror:
        address = client.index
    with suppress(NotFoundError):
        return indexes.project_files(client, name, address)
    # It may be one folder or page with the files of every package.
    files = []
    if folder := paths.from_url(address):
        files = [File(address, {"filename": path.name, "url": path.as_uri()}) for path in folder.glob("*.*")]
    elif address != client.index:
        with suppress(FetchError):
            files = indexes.project_files(client, "", address.rstrip("/"))
    return [file for file in files if canonicalize_name(re.split(r"-\d", file.filename)[0]) == name]


def _link(client: Client, file: File) -> str:
    address = client.logins.with_token(file.url)
    if login := client.logins.login(file.url):
        address = login.put_in(address)
    attributes = {
        "href": f"{address}#sha256={file.sha256}" if file.sha256 else address,
        "data-requires-python": file.requires_python,
        "data-upload-time": file.entry.get("upload-time"),
        "data-size": file.entry.get("size"),
        "data-core-metadata": "true" if file.entry.get("core-metadata") else None,
        "data-yanked": file.entry.get("yanked"),
    }
    written = " ".join(f'{key}="{html.escape(str(value))}"' for key, value in attributes.items() if value)
    return f"<a {written}>{html.escape(file.filename)}</a>"
