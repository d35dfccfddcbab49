"""The recipes agree with what the published wheels say, and the shipped locks with the recipes."""

import json

import pytest
import shipped
from conftest import DATA
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from tfenv import paths
from tfenv.catalog import recipes
from tfenv.catalog.shipped import shipped_locks
from tfenv.dotted import minor, numbers
from tfenv.errors import InputError
from tfenv.locks import files

WHEELS = [json.loads(line) for line in (DATA / "tensorflow-wheels.jsonl").read_text().splitlines()]
PLATFORMS = {"linux-x86_64": "linux-64", "windows-amd64": "win-64", "linux-aarch64": "linux-aarch64"}
PLATFORMS |= {"macos-x86_64": "osx-64", "macos-arm64": "osx-arm64"}


def capability(kernel):
    digits = kernel.partition("_")[2]
    return f"{digits[:-1]}.{digits[-1]}"


def rows(recipe, kind):
    for row in WHEELS:
        platform = PLATFORMS[row["platform"]]
        build = getattr(recipe, kind).get(platform)
        if (
            build
            and minor(row["version"]) == recipe.release
            and row["distribution"] == build.distribution_of(row["version"])
        ):
            yield row, platform, build


def test_every_minor_release_has_a_recipe():
    assert recipes.releases() == (*(f"1.{n}" for n in range(16)), *(f"2.{n}" for n in range(23)))


@pytest.mark.parametrize("release", recipes.releases())
def test_a_recipe_says_what_its_wheels_say(release):
    recipe = recipes.recipe(release)
    for row, _, build in [*rows(recipe, "gpu"), *rows(recipe, "cpu")]:
        pythons = {f"3.{tag[3:]}" for tag in row["python_tags"] if tag.startswith("cp3")}
        assert set(build.patches.get(row["version"], ())) == (set() if row["yanked"] else pythons), row
    assert [row for row, _, _ in rows(recipe, "cpu") if row.get("is_cuda_build")] == []
    assert list(rows(recipe, "gpu"))
    for row, platform, build in rows(recipe, "gpu"):
        names = recipe.library_names(platform)
        assert row.get("is_cuda_build") is not False
        assert set(row.get("binary_linked_cuda_libs", [])) - {"libcuda.so.1", "nvcuda.dll"} <= set(names.values())
        if built := row.get("cudnn_compiled_binary") or row.get("cudnn_compiled_header"):
            assert minor(built) == build.cudnn
        if "cudnn_check" in row:
            assert recipe.cudnn_exact == (row["cudnn_check"] != "same-major-minor-at-least")
        if row.get("binary_sass") and row["version"] == list(build.patches)[-1]:
            assert build.kernels == tuple(map(capability, row["binary_sass"]))
            assert build.ptx == capability(row["binary_ptx"][0])
        if platform == "linux-64":
            assert minor(row.get("header_cuda_version") or recipe.cuda) == recipe.cuda
            for library, name in names.items():
                assert name.endswith(f".so.{row.get(f'header_{library}_version') or name.partition('.so.')[2]}")
            assert recipe.links_driver or "libcuda.so.1" not in row.get("binary_linked_cuda_libs", [])


@pytest.mark.parametrize("release", recipes.releases())
def test_every_stack_of_a_recipe_can_serve_it(release):
    recipe = recipes.recipe(release)
    for stack in map(recipes.stack, recipe.stacks):
        assert numbers(stack.cuda)[0] == numbers(recipe.cuda)[0]
        assert numbers(stack.cuda) >= numbers(recipe.cuda)
        assert stack.cuda == recipe.cuda or numbers(release) >= (2, 5)
        assert all(
            recipe.accepts_cudnn(stack.cudnn, platform) for platform in stack.platforms if platform in recipe.gpu
        )


def test_the_shipped_locks_hold_what_the_recipes_ask_for_and_name_no_host():
    plans = list(shipped.plans())
    assert [plan.choice.lock_key for plan in plans] == list(shipped_locks())
    for choice in (plan.choice for plan in plans):
        path = files.in_folder(paths.shipped("lockfiles") / choice.lock_key)
        lock = files.read(path)
        versions = {package.name: package.version for package in lock.packages}
        assert "://" not in path.read_text()
        assert (lock.choice, lock.size) == (choice, shipped_locks()[choice.lock_key]["bytes"])
        assert versions[choice.distribution] == choice.tensorflow
        assert minor(versions.get("cudnn") or versions[f"nvidia-cudnn-cu{numbers(choice.cuda)[0]}"]) == choice.cudnn
        assert all(versions[pin.name] in pin.specifier for pin in map(Requirement, recipes.stack(choice.stack).wheels))
        for name, pin in choice.recipe.pins.items():
            assert versions[name] in SpecifierSet(pin.limit) if name in versions else not pin.install


def test_conda_locks_own_models_write_each_shipped_lock_as_tfenv_does():
    for path in paths.shipped("lockfiles").glob("2.1*/*/*/conda-lock.yml"):
        for for_tfenv in (False, True):
            assert files.render(files.read(path), path.parent, absolute=False, for_tfenv=for_tfenv) == path.read_text()


def test_a_lock_that_another_tool_has_added_to_is_judged_by_conda_lock(tmp_path):
    path = next(paths.shipped("lockfiles").glob("2.9/*/*/conda-lock.yml"))
    edited = tmp_path / path.name
    edited.write_text(path.read_text().replace("  manager: conda\n", "  manager: conda\n  build: any\n"))
    assert files.read(edited).packages == files.read(path).packages
    edited.write_text(path.read_text().replace("  manager: conda\n", "  manager: conda\n  colour: red\n"))
    with pytest.raises(InputError, match="damaged"):
        files.read(edited)
