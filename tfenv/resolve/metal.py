"""Matches Apple's GPU plug-in with a release and a Python. The plug-in's own metadata names no TensorFlow."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tfenv.catalog import recipes
from tfenv.catalog.recipes import Build, Recipe
from tfenv.resolve.rules import Finding, Severity
from tfenv.spec.request import Request
from tfenv.spec.requirement import Requirement

PLUGIN = "tensorflow-metal"
PLATFORM = "osx-arm64"


def lines(request: Request, recipe: Recipe, platform: str) -> list[Requirement]:
    """The request's lines that ask for the plug-in there."""
    return [item for item in request.wanted() if item.name == PLUGIN and item.applies(platform, recipe.python)]


def narrowed(build: Build, recipe: Recipe, request: Request, platform: str) -> Build:
    """The build with only the Pythons that the plug-in has wheels for."""
    if not (platform == PLATFORM and recipe.metal and limit(request, recipe, platform)):
        return build
    having = recipe.metal.pythons
    patches = {patch: tuple(item for item in pythons if item in having) for patch, pythons in build.patches.items()}
    return replace(build, patches=patches)


def limit(request: Request, recipe: Recipe, platform: str) -> str | None:
    """The constraint for the solve, unless the user's own limits rule that version out."""
    asked = lines(request, recipe, platform)
    metal = recipe.metal
    if platform == PLATFORM and metal and asked and all(item.specifier.contains(metal.version) for item in asked):
        return None if any(item.place for item in asked) else f"{PLUGIN}=={metal.version}"
    return None


def findings(request: Request, recipe: Recipe, platform: str) -> Iterator[Finding]:
    def finding(severity: Severity, message: str, hint: str | None = None) -> Finding:
        return Finding(severity=severity, cause="metal-plugin-mismatch", message=message, hint=hint)

    if not lines(request, recipe, platform) or platform == "osx-64":  # tfenv knows no pairs for Intel Macs.
        return
    if platform != PLATFORM:
        hint = f"for several platforms, write \"{PLUGIN}; sys_platform == 'darwin'\""
        yield finding(Severity.IMPOSSIBLE, f"{PLUGIN} is for macOS, not {platform}", hint)
    elif recipe.metal is None:
        served = [release for release in recipes.releases() if recipes.recipe(release).metal]
        message = f"{PLUGIN} serves TensorFlow {served[0]} to {served[-1]}, not {recipe.release}"
        yield finding(Severity.UNSUPPORTED, message)
    elif limit(request, recipe, platform) is None:
        message = f"TensorFlow {recipe.release} goes with {PLUGIN} {recipe.metal.version}, and your own limit wins"
        yield finding(Severity.DOUBT, message)
    else:
        message = f"{PLUGIN} {recipe.metal.version} needs macOS 12.1, has no XLA, and is reported to miscompute"
        yield finding(Severity.CAVEAT, message, "`tfenv verify` compares a dense layer on the GPU with the CPU")
