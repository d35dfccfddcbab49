"""Chooses where packages are looked for, so that a name which a project takes from its own index comes from there."""

from __future__ import annotations

from dataclasses import replace

from tfenv.catalog import distributions
from tfenv.errors import InputError
from tfenv.project.importers.declaration import Command, Declaration, Rank
from tfenv.project.inference.declared import Declared
from tfenv.project.inference.packages import Packages
from tfenv.project.inference.result import Inference
from tfenv.project.lookup import Lookup
from tfenv.spec import requirement
from tfenv.spec.request import Finder, Request
from tfenv.wording import command_line, some


def choose(declared: Declared, chosen: Packages, unplaced: list[str]) -> Lookup:
    """The leading files' options hold for everything. Another's hold if it lists a package that is installed."""
    installed = {key.partition(";")[0] for key in (*chosen.requirements, *chosen.constraints)}
    lookup = Lookup()
    for file in declared.files:
        commands = list(file.commands)
        if declared.leads(file) or _speaks_for_the_project(file):
            lookup = lookup.then(file.lookup)
        elif file.lookup.addresses():
            commands.append(Command(lookup=file.lookup, names=frozenset(need.name for need in file.needs)))
        for command in commands:
            if command.names is None:
                lookup = lookup.then(_places_alone(command.lookup))
                continue
            names = {name for name in command.names & installed if not distributions.is_tensorflow(name)}
            if names or declared.leads(file):
                lookup = lookup.then(command.lookup.only_for(names))
            else:
                addresses = some(command.lookup.addresses())
                unplaced.append(
                    f"{file.source}: left out {addresses}: none of the packages that it is for is installed"
                )
    return lookup


def applied(found: Inference, request: Request, options: Request) -> Request:
    """The request without the indexes that the options leave out. Raises InputError if one is not known."""
    files = {requirement.location(f"./{source}"): source for source in found.hidden_indexes}
    for place, source in files.items():
        if place not in options.without_indexes and not options.own_indexes():
            skip = command_line("--without-index", place)
            hints = ["mend that, or give the index with --index URL", f"if no package is private, pass `{skip}`"]
            message = f"{source} may name an index of the project's own, which tfenv cannot read"
            raise InputError("bad-requirement", message, found=found.hidden_indexes[source], hints=hints)
    unwanted = [index for index in options.without_indexes if index not in files]
    return Lookup.of(request).skipping(unwanted).in_place_of(request)


def _speaks_for_the_project(file: Declaration) -> bool:
    """Such a file's indexes count even if it lists no package, as for what the code imports."""
    return file.rank <= Rank.PACKAGE or (file.rank <= Rank.VARIANT and not file.needs)


def _places_alone(lookup: Lookup) -> Lookup:
    """A command's other options suit one machine, such as an image that holds every wheel."""
    return replace(lookup, finder=Finder(index=lookup.finder.index, find_links=lookup.finder.find_links))
