"""The text of the commands that show or move a project's packages: `tree` and `upgrade`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from tfenv.cli import render
from tfenv.cli.render import Lines, table
from tfenv.wording import command_line, counted, some

if TYPE_CHECKING:
    import tfenv
    from tfenv.diagnose.dependencies import Claim, Node


def tree(found: tfenv.Tree) -> Lines:
    for node in found.chosen:
        yield from _why(node, found)
    if not found.chosen:
        yield from _whole(found)
    if found.unknown:
        yield f"What {some(found.unknown, 3)} need is unknown here, until `tfenv create` has installed them."
    if not found.chosen:
        yield "Next: `tfenv tree NAME` says who needs a package, and what holds it back."


def _whole(found: tfenv.Tree) -> Lines:
    yield str(found.choice)
    opened = set()
    has_repeats = False
    # Each entry has what goes before the package, and what goes before those below it.
    pending = [(key, "", "") for key, node in reversed(list(found.nodes.items())) if node.is_root]
    while pending:
        key, lead, below = pending.pop()
        node = found.nodes[key]
        is_repeat = key in opened and bool(node.needs)
        has_repeats |= is_repeat
        opened.add(key)
        yield f"{lead}{_label(node)}{' (*)' if is_repeat else ''}"
        for place, other in enumerate(() if is_repeat else reversed(node.needs or ())):
            pending.append((other, below + ("|-- " if place else "'-- "), below + ("|   " if place else "    ")))
    if has_repeats:
        yield "(*) What it needs is shown above."


def _label(node: Node) -> str:
    return f"{node.name} {node.version}{' (conda)' if node.manager == 'conda' else ''}"


def _why(node: Node, found: tfenv.Tree) -> Lines:
    yield _label(node)
    holding = [claim for claim in node.claims if claim.holds_back]
    yield from _claims("Needed by", (claim for claim in node.claims if claim.installs))
    yield from _claims("Held back by", holding)
    if not holding:
        yield "Nothing holds it back."
    if not found.is_a_project:
        yield f"Next: `tfenv create` with `--with {node.name}==VERSION` asks for another version."
    elif node.name == found.choice.distribution:
        yield "Next: `tfenv upgrade --tf latest --dry-run` shows what a newer release would change."
    elif not holding:
        yield f"Next: `{command_line('tfenv', 'upgrade', node.name)}` moves it to its newest version."
    elif all(claim.by.endswith(".toml") and claim.why != "as-of" for claim in holding):
        yield f"Next: `{command_line('tfenv', 'upgrade', f'{node.name}>{node.version}')}` replaces your limit."
    else:
        yield "Next: move what holds it back, and then run `tfenv upgrade`."


def _claims(heading: str, claims: Iterable[Claim]) -> Lines:
    if rows := [(claim.by, claim.limit or "any version", claim.why) for claim in claims]:
        yield heading
        yield from table(rows, "  ")


def upgraded(result: tfenv.Upgraded) -> Lines:
    assert result.environment is not None
    if result.edit:
        yield f"In {result.team_file.name}: {result.edit}"
    yield from render.locks(result.locks, result.removed)
    yield from _listed("Code that now needs a change", map(str, result.breaks))
    yield from render.changed(result.environment, any(item.changed for item in result.locks))


def foreseen(result: tfenv.Upgraded, arguments: Sequence[str]) -> Lines:
    """`arguments` are those that ask for it."""
    if result.edit:
        yield f"Would {result.edit} in {result.team_file.name}"
    yield from render.locks(result.locks, result.removed, is_done=False)
    yield from _listed("Machines that would be lost", (f"{name}: {reason}" for name, reason in result.lost))
    yield from _listed("Code that would break", map(str, result.breaks))
    yield from _listed("To settle first", result.obstacles)
    yield "Nothing was changed."
    if result.lost:
        yield f"hint: a machine stays on its release if its table in {result.team_file.name} has a `tf` of its own"
    command = command_line("tfenv", "upgrade", *arguments)
    if result.keras_2_mends:
        yield f"hint: `--keras 2` keeps Keras 2, and spares you {counted(result.keras_2_mends, 'change')} to the code"
    if result.lost or result.breaks or result.obstacles:
        yield f"Next: settle those, then run `{command}`."
    elif result.edit or result.removed or any(item.changed for item in result.locks):
        yield f"Next: `{command}` does it."
    else:
        yield "Next: `tfenv tree NAME` says what holds a package back."


def _listed(heading: str, lines: Iterable[str]) -> Lines:
    if listed := [f"  {line}" for line in lines]:
        yield heading
        yield from listed
