"""An edit to an installed file is never lost and reaches no other environment, and tfenv passes no link."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import toys
from conftest import installed, linux_only, output, python_in, site_packages, spawn, toy_request
from uv import find_uv_bin

ENV = Path("env")
KEPT = ENV / "tfenv-edits"
PATCH = "__version__ = '6.6'\n"  # as long as what it replaces
LAB = {"lab/__init__.py": "__version__ = '1.0'\n", "lab/old.py": "", "lab/core/libcore.so": toys.PAYLOAD}


@pytest.fixture
def make(cli, server, monkeypatch):
    """Runs `create` for some packages. `lab` has two versions, and a library that counts as large."""
    monkeypatch.setattr("tfenv.install.copies.SHARED_FROM", 500_000)
    server.offer(toys.wheel("lab", "1.0", LAB), toys.wheel("lab", "2.0", LAB))
    for version in ("1.0", "2.0"):
        files = {"etc/lab.conf": "__version__ = '1.0'\n", "lib/liblab.so.1": toys.PAYLOAD}
        server.conda.append(toys.conda_package("labconf", version, files))

    def run(*packages, backend="pip", prefix=ENV, verify=False, code=0):
        words = [word for name in packages for word in ("--conda" if "labconf" in name else "--with", name)]
        words += [] if verify else ["--no-verify"]
        return cli("create", *toy_request(backend), *words, "-p", prefix, "--json", code=code)

    return run


@pytest.fixture(params=["pip", pytest.param("conda", marks=linux_only)])
def kind(request):
    """A backend, a package of its own kind, and where that has a file to edit."""
    if request.param == "pip":
        return "pip", "lab", lambda prefix: site_packages(prefix) / "lab/__init__.py"
    return "conda", "labconf", lambda prefix: Path(prefix, "etc/lab.conf")


def slip_in(file, text=PATCH):
    """As `cp -p` does: in place, at the same size, and with no later time."""
    before = file.stat()
    file.chmod(before.st_mode | 0o200)
    with file.open("r+b") as content:
        content.write(text.encode())
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns - 10**10))


def holding(text, folder):
    return [file for file in Path(folder).rglob("*") if file.is_file() and text.encode() in file.read_bytes()]


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@linux_only
def test_edits_of_each_kind_survive_other_changes_and_a_move_and_are_named(cli, make, backend):
    make("lab==1.0", backend=backend)
    lab = site_packages(ENV) / "lab"
    slip_in(lab / "__init__.py")
    (lab / "old.py").unlink()
    (lab / "mine.py").write_text("mine")
    named = ["lab/__init__.py is edited", "lab/old.py is missing", "lab/mine.py is added"]
    for packages in (["lab==1.0"], ["lab==1.0", "tool"], ["lab==1.0", "pandas"]):
        said = make(*packages, backend=backend, verify=True).err
        assert all(words in said for words in named), said
    ENV.rename("moved")
    said = make("lab==1.0", backend=backend, prefix="moved").err
    assert all(words in said for words in named), said
    said = cli("doctor", "moved", code=6).out
    assert all(words in said for words in named), said
    lab = site_packages("moved") / "lab"
    assert (lab / "__init__.py").read_text() == PATCH and not (lab / "old.py").exists()
    assert not Path("moved/tfenv-edits").exists()


@pytest.mark.parametrize("how", ["upgrade", "drop", "fix", "remove", "other backend"])
def test_an_edit_that_cannot_stay_is_kept_and_the_output_says_where(cli, make, kind, how):
    backend, name, file = kind
    if how == "other backend" and sys.platform != "linux":
        pytest.skip("needs the toy conda packages")
    make(f"{name}==1.0", backend=backend)
    slip_in(file(ENV))
    if how == "fix":
        assert cli("doctor", ENV, "--json").json["causes"] == []
        said = cli("doctor", ENV, "--fix", "--yes")
    elif how == "remove":
        said = cli("remove", ENV)
    elif how == "other backend":
        said = make(backend="pip" if backend == "conda" else "conda")
    else:
        said = make(*([f"{name}==2.0"] if how == "upgrade" else []), backend=backend)
    (kept,) = holding(PATCH, ENV)
    assert KEPT / f"{name}-1.0" in kept.parents and str((KEPT / f"{name}-1.0").absolute()) in said.err

    make(f"{name}==1.0", backend=backend)
    slip_in(file(ENV), "# again")
    cli("remove", ENV)
    assert kept.read_text() == PATCH and holding("# again", KEPT / f"{name}-1.0-2")


def test_a_change_that_is_undone_leaves_the_edit_where_it_was(make, server):
    server.offer(toys.wheel("faulty", "1.0", {"faulty/__init__.py": "raise RuntimeError('too new')"}))
    make("lab==1.0")
    slip_in(site_packages(ENV) / "lab/__init__.py")
    assert "are kept in" not in make("lab==2.0", "faulty", verify=True, code=6).err
    assert holding(PATCH, ENV) == [site_packages(ENV) / "lab/__init__.py"]


def test_damage_that_fails_verification_is_repaired_and_a_patch_beside_it_stays(make):
    make("lab==1.0")
    tensorflow = site_packages(ENV) / "tensorflow"
    whole = (tensorflow / "api.py").read_bytes()
    (tensorflow / "api.py").write_bytes(whole[:1000].rstrip())
    (tensorflow / "build.py").unlink()
    (tensorflow / "core.py").write_text(PATCH)
    made = make("lab==1.0", verify=True).json
    assert made["changed"] and made["verification"]["status"] == "cpu-verified"
    assert (tensorflow / "api.py").read_bytes() == whole and (tensorflow / "core.py").read_text() == PATCH
    assert next(KEPT.rglob("api.py")).read_bytes() == whole[:1000].rstrip()


@pytest.mark.parametrize("how", ["record lost", "another version by hand", "dropped by force", "no hashes"])
def test_an_edit_is_kept_whatever_state_its_record_is_in(cli, make, server, how):
    name = "sourceonly" if how == "no hashes" else "lab"
    make(*([] if how == "dropped by force" else [f"{name}==1.0"]))
    if how == "record lost":
        (site_packages(ENV) / "lab-1.0.dist-info/RECORD").unlink()
    elif how != "no hashes":
        index = ["--default-index", f"{server.url}/simple", "--link-mode", "copy"]
        output(find_uv_bin(), "pip", "install", "--python", python_in(ENV), *index, "lab==2.0")
    slip_in(site_packages(ENV) / name / "__init__.py")
    wanted = ["--with", "lab==1.0"] if how in ("record lost", "another version by hand") else ["--with", "tool"]
    cli("create", *toy_request(), *wanted, "-p", ENV, "--no-verify", "--force")
    assert [KEPT in file.parents for file in holding(PATCH, ENV)] == [True]


def test_a_package_that_another_overwrote_is_installed_again_and_that_is_no_edit(make, server):
    make("lab==1.0")
    server.offer(toys.wheel("rival", "1.0", {"lab/__init__.py": PATCH}))
    output(find_uv_bin(), "pip", "install", "--python", python_in(ENV), "-i", f"{server.url}/simple", "rival")
    assert make("lab==1.0").json["changed"] and holding(PATCH, ENV) == []


def test_an_edit_reaches_no_sibling_no_later_environment_and_not_the_cache(make, kind, home):
    backend, name, file = kind
    for prefix in "ab":
        make(f"{name}==1.0", backend=backend, prefix=prefix, verify=True)
    linked = [path.name for path in Path("b").rglob("*") if path.is_file() and path.lstat().st_nlink > 1]
    assert set(linked) <= {"libcore.so", "liblab.so.1"}
    slip_in(file("a"))
    make(f"{name}==1.0", backend=backend, prefix="c")
    assert holding(PATCH, Path.cwd()) == [file("a").absolute()]


@linux_only
def test_a_large_library_is_shared_read_only_and_a_write_to_it_reaches_no_later_environment(make, kind):
    backend, name, _ = kind
    for prefix in "ab":
        make(f"{name}==1.0", backend=backend, prefix=prefix)
    one, other = (next(Path(prefix).rglob("lib[cl]*.so*")) for prefix in "ab")
    if not one.samefile(other):
        pytest.skip("this filesystem clones")
    assert not one.stat().st_mode & 0o222
    slip_in(one)
    make(f"{name}==1.0", backend=backend, prefix="c")
    assert next(Path("c").rglob(one.name)).read_bytes() == toys.PAYLOAD
    assert f"{one.name} is edited" in make(f"{name}==1.0", backend=backend, prefix="b").err


@linux_only
def test_the_python_that_venvs_share_is_read_only_and_an_edited_one_serves_no_new_venv(cli, server, toy_python, home):
    from tfenv.install import interpreter, unpacking
    from tfenv.net import fetch
    from tfenv.solve import pythons

    with fetch.opened() as store:
        needed = pythons.packages(store, "linux-64", toys.PYTHON)
        unpacking.provide(store, needed)
        first = interpreter.install(store, toys.PYTHON, needed)
        assert not first.stat().st_mode & 0o222 and first.stat().st_nlink == 1
        assert interpreter.find_build(toys.PYTHON, needed) == first
        slip_in(first, "#!/bin/dash")
        second = interpreter.install(store, toys.PYTHON, needed)
    assert holding("#!/bin/dash", home) == [first] and second.is_file()


@pytest.fixture
def checkout(make):
    """An environment whose `lab` is a link to the user's own copy."""
    make("lab==1.0")
    work = Path("checkout").absolute()
    (site_packages(ENV) / "lab").rename(work)
    (work / "__init__.py").write_text(PATCH)
    (work / "__pycache__").mkdir()
    (work / "__pycache__/old.cpython-310.pyc").touch()
    if sys.platform == "win32":
        import _winapi

        _winapi.CreateJunction(str(work), str(site_packages(ENV).absolute() / "lab"))
    else:
        (site_packages(ENV) / "lab").symlink_to(work)
    return work


@pytest.mark.parametrize("how", ["add", "upgrade", "drop", "fix", "remove"])
def test_nothing_changes_behind_a_package_folder_that_is_a_link(cli, make, checkout, how):
    before = snapshot(checkout)
    link = site_packages(ENV) / "lab"
    if how == "fix":
        (checkout / "__init__.py").chmod(0o444)
        said = cli("doctor", ENV, "--fix", "--yes")
    elif how == "remove":
        said = cli("remove", ENV)
    else:
        said = make(*{"add": ["lab==1.0", "tool"], "upgrade": ["lab==2.0"], "drop": []}[how])
    assert snapshot(checkout) == before and "lab" in said.err
    assert (link.resolve() == checkout) == (how in ("add", "remove"))


@linux_only
@pytest.mark.parametrize("folder", ["lib", "site-packages", "bin"])
def test_a_change_stops_at_a_link_above_the_packages_and_remove_leaves_it(cli, make, folder):
    make("lab==1.0", "tool")
    link = site_packages(ENV) if folder == "site-packages" else ENV / folder
    elsewhere = link.rename("elsewhere").absolute()
    link.symlink_to(elsewhere)
    before = snapshot(elsewhere)
    for packages in (["lab==1.0"], ["lab==2.0", "tool"] if folder != "bin" else []):
        refused = make(*packages, code=5)
        assert refused.cause == "files-in-the-way" and "is a link" in refused.err
    cli("remove", ENV)
    assert snapshot(elsewhere) == before


@linux_only
def test_a_journal_that_came_with_the_folder_reaches_nothing_outside(cli, make):
    make()
    victim = Path("outside/file").absolute()
    victim.parent.mkdir()
    victim.write_text("mine")
    mark = [victim.stat().st_size, victim.stat().st_mtime_ns]
    step = ENV / "tfenv-meta/journal/1"
    step.mkdir(parents=True)
    (ENV / "way").symlink_to(victim.parent)
    (step / "added.json").write_text(json.dumps(dict.fromkeys(["../outside/file", str(victim), "way/file"], mark)))
    (step / "old").symlink_to(victim.parent)
    cli("envs")
    assert victim.read_text() == "mine" and not step.exists()


@linux_only
@pytest.mark.parametrize("options", ["size=8m", "size=8m,nr_inodes=400"])
def test_remove_frees_a_full_disk_and_loses_no_edit(toy_lock, options):
    Path("disk").mkdir()
    Path("steps.sh").write_text(
        f"""set -e
        mount -t tmpfs -o {options} none disk
        "$@" create --lock {toy_lock("pip", "pandas")} -p disk/env --no-verify
        echo '# mine' >> disk/env/lib/*/site-packages/pandas/__init__.py
        cat /dev/zero > disk/fill || true
        case {options} in *inodes*) for name in $(seq 400); do touch disk/$name || break; done; esac
        "$@" remove disk/env
        echo LEFT; find disk/env/tfenv-edits -type f -size +0 -exec tail -n 1 {{}} +
        """
    )
    inside = ["unshare", "--mount", "--map-root-user"]
    if subprocess.run([*inside, "true"], capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    assert spawn(before=[*inside, "bash", "steps.sh"]).out.partition("LEFT")[2].strip() == "# mine"


def test_a_copied_folder_is_built_again_when_any_file_changes_and_only_then(make, tmp_path):
    folder = toys.source_tree(tmp_path / "lib", "mylib")
    with (folder / "backend.py").open("a") as backend:
        backend.write(
            "import glob\nplain = build_wheel\n"
            "def build_wheel(folder, *_, **__):\n"
            "    names = [name.replace(os.sep, '/') for name in glob.glob('mylib/**/*.*', recursive=True)]\n"
            "    return plain(folder, files={name: open(name).read() for name in names})\n"
        )
    make("./lib")
    for name in ("_impl/core.py", "conf.yaml", "build/table.csv"):
        source, copy = folder / "mylib" / name, site_packages(ENV) / "mylib" / name
        source.parent.mkdir(exist_ok=True)
        source.write_text("x" * len(PATCH))
        make("./lib")
        slip_in(source)
        make("./lib")
        assert copy.read_text() == PATCH
    source.unlink()
    make("./lib")
    assert not copy.exists() and not KEPT.exists()
    for name in (".git/index", "mylib/__pycache__/x.pyc", "lockfiles/x", "venv/pyvenv.cfg"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    assert make("./lib").json["changed"] is False and "mylib" in installed(ENV)


def test_a_file_deleted_from_a_setuptools_folder_is_not_installed_again(make, tmp_path):
    folder = toys.source_tree(tmp_path / "lib", "mylib")
    tools = Path(find_spec("setuptools").origin).parents[1]
    (folder / "backend.py").write_text(
        f"import sys\nsys.path.append({str(tools)!r})\nfrom setuptools.build_meta import build_wheel\n"
    )
    (folder / "mylib/old.py").touch()
    make("./lib")
    assert (site_packages(ENV) / "mylib/old.py").exists() and make("./lib").json["changed"] is False
    (folder / "mylib/old.py").unlink()
    make("./lib")
    assert not (site_packages(ENV) / "mylib/old.py").exists()


@pytest.mark.parametrize("how", ["create", "remove"])
def test_an_edit_to_the_wiring_is_kept(cli, make, how):
    make()
    (ENV / "tfenv-meta/constraints.txt").write_text("# my limits\n")
    said = make() if how == "create" else cli("remove", ENV)
    assert holding("# my limits", ENV) == [KEPT / "wiring/tfenv-meta/constraints.txt"] and str(KEPT) in said.err


def test_a_file_added_to_a_package_that_goes_stays_and_is_named(make):
    make("lab==1.0")
    mine = (site_packages(ENV) / "lab/mine.py").absolute()
    mine.write_text("mine")
    assert str(mine) in make().err and mine.read_text() == "mine"
