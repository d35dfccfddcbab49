"""Writes a lock as a CycloneDX bill of materials."""

from __future__ import annotations

import uuid
from collections.abc import Iterator, Mapping
from dataclasses import replace
from urllib.parse import quote

from cyclonedx.contrib.license.factories import LicenseFactory
from cyclonedx.model import ExternalReference, ExternalReferenceType, HashAlgorithm, HashType, Property, XsUri
from cyclonedx.model.bom import Bom
from cyclonedx.model.component import Component, ComponentType
from cyclonedx.model.license import DisjunctiveLicense, License
from cyclonedx.output.json import JsonV1Dot6
from packageurl import PackageURL

from tfenv import __version__, progress
from tfenv.catalog import runtimes
from tfenv.credentials import redact
from tfenv.exports import output
from tfenv.install import descriptions, needs
from tfenv.install.descriptions import Description
from tfenv.install.integrity import Key
from tfenv.install.layout import Layout
from tfenv.locks.model import Lock
from tfenv.locks.package import CONDA, Package
from tfenv.locks.pylock import UNVERSIONED
from tfenv.net.fetch import Store
from tfenv.spec import requirement
from tfenv.wording import some


def render(store: Store, lock: Lock, name: str, layout: Layout | None) -> str:
    """The same lock gives the same text. `layout` is an environment that may spare some downloads."""
    packages = [*lock.located().packages, *lock.base_python]
    described = descriptions.at_hand(store, packages, layout)
    if lock.runtime:  # It is a part of TensorFlow's wheel, with none of that wheel's needs.
        described[lock.runtime.key] = Description(requires=(), licences=("Apache-2.0",))
    with progress.step("Reading the packages' licences", said=False):
        described |= descriptions.fetched(store, [package for package in packages if package.key not in described])
    components = {package.key: _component(package, described) for package in packages}
    if silent := sorted(component.name for component in components.values() if not component.licenses):
        progress.warn(f"no licence is given for {some(silent, 10)}, whose metadata names none or is not at hand")

    top = Component(name=name, type=ComponentType.APPLICATION, bom_ref="environment", description=str(lock.choice))
    bom = Bom(components=components.values(), serial_number=uuid.UUID(hex=lock.content, version=4))
    bom.metadata.component = top
    bom.metadata.timestamp = None  # type: ignore[assignment]
    bom.metadata.tools.components.add(
        Component(name="tfenv", version=__version__, type=ComponentType.APPLICATION, bom_ref="tfenv")
    )
    bom.metadata.properties.add(Property(name="tfenv:platform", value=lock.choice.platform))
    bom.metadata.properties.add(Property(name="tfenv:unedited", value=output.BLANK_STAMP))
    edges = needs.of_lock(replace(lock, packages=tuple(packages)), described)
    for key, listed in edges.items():
        bom.register_dependency(components[key], [components[need.package.key] for need in listed])
    needed = {need.package.key for listed in edges.values() for need in listed}
    asked = {requirement.parse(line).name for line in lock.requested} | {lock.choice.distribution, "python"}
    bom.register_dependency(top, [item for key, item in components.items() if key not in needed or key[1] in asked])
    return JsonV1Dot6(bom).output_as_string(indent=2) + "\n"


def _component(package: Package, described: Mapping[Key, Description]) -> Component:
    hashes = [HashType(alg=HashAlgorithm.SHA_256, content=package.sha256)] if package.is_file else []
    notes = {"file": package.filename, "groups": " ".join(package.groups)}
    if package.source and package.source.commit:
        notes["commit"] = package.source.commit
    if package.is_runtime:
        notes["installed"] = "only its C library"
    return Component(
        name=package.project,
        version=_version(package),
        type=ComponentType.LIBRARY,
        bom_ref=f"{package.manager}:{package.name}",
        purl=_purl(package),
        hashes=hashes,
        external_references=_origin(package),
        licenses=_licences(described.get(package.key)),
        properties=[Property(name=f"tfenv:{key}", value=value) for key, value in notes.items() if value],
    )


def _origin(package: Package) -> Iterator[ExternalReference]:
    """Of a package that was asked for by its address. A path of this machine would mean nothing to a reader."""
    if package.source and package.url and not package.is_local:
        kind = ExternalReferenceType.VCS if package.source.commit else ExternalReferenceType.DISTRIBUTION
        yield ExternalReference(type=kind, url=XsUri(quote(redact(package.url), safe=":/?&=@+%")))


def _version(package: Package) -> str | None:
    if package.version == UNVERSIONED:
        return None
    return package.version.removesuffix(runtimes.LABEL) if package.is_runtime else package.version


def _purl(package: Package) -> PackageURL | None:
    """A scanner would take a package from a path or a private index for the public one of its name."""
    if package.manager == CONDA:
        facts = {"build": package.stem.rpartition("-")[2], "subdir": package.subdir or ""}
        facts["channel"] = redact(package.channel or "")
        return None if package.is_local else PackageURL("conda", None, package.name, package.version, facts)
    if package.source or package.is_local:
        return None
    facts = {"repository_url": redact(package.index)} if package.index else {}
    return PackageURL("pypi", None, package.project, _version(package), facts)


def _licences(description: Description | None) -> Iterator[License]:
    """The format takes one expression, or any number of single licences."""
    stated = description.licences if description else ()
    if len(stated) == 1:
        yield LicenseFactory().make_from_string(stated[0])
    else:
        yield from (DisjunctiveLicense(name=name) for name in stated)
