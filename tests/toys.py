"""Toy wheels and conda packages, and a loopback server that offers them and can misbehave."""

import base64
import hashlib
import importlib.util
import io
import json
import random
import shlex
import sys
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

from tfenv.catalog import recipes

PYTHON = "{}.{}".format(*sys.version_info)
RELEASE, OTHER_RELEASE = "2.22", "2.21"
VERSION = "2.22.1"
PAYLOAD = random.Random(0).randbytes(600_000)
TOY_TENSORFLOW = Path(__file__).with_name("toy_tensorflow")


BACKEND = """
import os, zipfile
MODULE = NAME.replace("-", "_")
def build_wheel(folder, config_settings=None, metadata_directory=None, files=None):
    info, filename = f"{MODULE}-{VERSION}.dist-info", f"{MODULE}-{VERSION}-py3-none-any.whl"
    files = files or {f"{MODULE}/__init__.py": open(f"{MODULE}/__init__.py").read()}
    needs = "".join(f"Requires-Dist: {need}\\n" for need in REQUIRES)
    files[f"{info}/METADATA"] = f"Metadata-Version: 2.1\\nName: {NAME}\\nVersion: {VERSION}\\n{needs}"
    files[f"{info}/WHEEL"] = "Wheel-Version: 1.0\\nGenerator: toy\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"
    files[f"{info}/RECORD"] = "".join(f"{path},,\\n" for path in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(os.path.join(folder, filename), "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return filename
def build_editable(folder, config_settings=None, metadata_directory=None):
    return build_wheel(folder, files={f"{MODULE}.pth": os.getcwd()})
"""
KERNELSPEC = """
import json, os, sys
def install(user, kernel_name, display_name):
    folder = os.path.join(os.path.expanduser("~"), "kernels", kernel_name)
    os.makedirs(folder, exist_ok=True)
    with open(os.path.join(folder, "kernel.json"), "w") as file:
        json.dump({"argv": [sys.executable, "-m", "ipykernel_launcher"], "display_name": display_name}, file)
    return folder
"""


def wheel(name, version, files=None, requires=(), script=None, tag="py3-none-any", headers=""):
    module = name.replace("-", "_")
    info = f"{module}-{version}.dist-info"
    contents = dict(files if files is not None else {f"{module}/__init__.py": f"__version__ = {version!r}\n"})
    needs = "".join(f"Requires-Dist: {need}\n" for need in requires)
    contents[f"{info}/METADATA"] = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{headers}{needs}"
    contents[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: toy\nRoot-Is-Purelib: true\nTag: {tag}\n"
    if script:
        contents[f"{info}/entry_points.txt"] = f"[console_scripts]\n{script}\n"
    record, data = "", io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for path, content in contents.items():
            content = content.encode() if isinstance(content, str) else content
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
            record += f"{path},sha256={digest},{len(content)}\n"
            entry = zipfile.ZipInfo(path)
            if content.startswith(b"#!"):
                entry.external_attr = 0o100755 << 16
            archive.writestr(entry, content)
        archive.writestr(zipfile.ZipInfo(f"{module}.libs/"), "")  # as real wheels have, empty and not in RECORD
        archive.writestr(zipfile.ZipInfo(f"{info}/RECORD"), f"{record}{info}/RECORD,,\n")
    return f"{module}-{version}-{tag}.whl", data.getvalue()


def source_files(name, version, requires=(), before_build="", *, tools=(), static=True):
    """A source package with its own tiny build backend, so that building it needs nothing from an index."""
    module = name.replace("-", "_")
    project = f"[project]\nname = {name!r}\nversion = {version!r}\ndependencies = {list(requires)}\n"
    system = f'[build-system]\nrequires = {list(tools)}\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    return {
        "pyproject.toml": system + project if static else system,
        "backend.py": f"NAME, VERSION, REQUIRES = {name!r}, {version!r}, {list(requires)}\n{before_build}\n{BACKEND}",
        f"{module}/__init__.py": f"__version__ = {version!r}\n",
    }


def source_tree(folder, name, version="1.0", requires=(), **how):
    for path, text in source_files(name, version, requires, **how).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder


def sdist(name, version, before_build="", *, requires=(), tools=(), static=True):
    """Unless it is `static`, a solve has to run its backend. `tools` are what it asks for in order to be built."""
    files = source_files(name, version, requires, before_build, tools=tools, static=static)
    needs = "".join(f"Requires-Dist: {need}\n" for need in requires)
    files["PKG-INFO"] = f"Metadata-Version: {2.2 if static else 1.1}\nName: {name}\nVersion: {version}\n{needs}"
    return f"{name}-{version}.tar.gz", _tar({f"{name}-{version}/{path}": text for path, text in files.items()}, "gz")


def conda_package(name, version, files, *, subdir="linux-64", depends=(), build="0"):
    files = {path: content.encode() if isinstance(content, str) else content for path, content in files.items()}
    index = {
        "name": name,
        "version": version,
        "build": build,
        "build_number": 0,
        "depends": list(depends),
        "subdir": subdir,
    }
    listed = [
        {"_path": path, "path_type": "hardlink", "sha256": hashlib.sha256(data).hexdigest(), "size_in_bytes": len(data)}
        for path, data in files.items()
    ]
    info = {"info/index.json": json.dumps(index), "info/paths.json": json.dumps({"paths": listed, "paths_version": 1})}
    data = _tar(info | {"info/files": "\n".join(files)} | files, "bz2")
    record = index | {
        "sha256": hashlib.sha256(data).hexdigest(),
        "md5": hashlib.md5(data).hexdigest(),
        "size": len(data),
    }
    return f"{name}-{version}-{build}.tar.bz2", data, record


def conda_python(version=PYTHON):
    """This Python in the guise of a conda package: started under the package's name, it takes the prefix for a venv."""
    real = Path(sys._base_executable).resolve()
    start = f'#!/bin/bash\nexec -a "$0" {shlex.quote(str(real))} "$@"\n'
    files = {
        **{f"bin/{name}": start for name in ("python", f"python{version}")},
        "pyvenv.cfg": f"home = {real.parent}\ninclude-system-site-packages = false\n",
        f"lib/python{version}/site-packages/README.txt": "",
    }
    build = "0_cpython" if int(version[2:]) < 13 else f"0_cp{version.replace('.', '')}"
    return conda_package("python", f"{version}.0", files, build=build)


def write_channel(folder, packages):
    for subdir in {"noarch", *(record["subdir"] for _, _, record in packages)}:
        (folder / subdir).mkdir(parents=True, exist_ok=True)
        (folder / subdir / "repodata.json").write_text(repodata(packages, subdir))
    for filename, data, record in packages:
        (folder / record["subdir"] / filename).write_bytes(data)
    return folder


def repodata(packages, subdir):
    records = {filename: record for filename, _, record in packages if record["subdir"] == subdir}
    old, new = ({name: record for name, record in records.items() if name.endswith(end)} for end in (".bz2", ".conda"))
    return json.dumps({"info": {"subdir": subdir}, "packages": old, "packages.conda": new})


def _tar(files, compression):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}", compresslevel=1) as archive:
        for path, content in files.items():
            content = content.encode() if isinstance(content, str) else content
            entry = tarfile.TarInfo(path)
            entry.size, entry.mode, entry.mtime = len(content), 0o755, 1_600_000_000
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


def tensorflow(name, version, more_files=None):
    numpy_folder = str(Path(importlib.util.find_spec("numpy").origin).parents[1])
    build = f"VERSION = {version!r}\nPYTHON = {sys.version_info[:2]}\nNUMPY_FOLDER = {numpy_folder!a}\n"
    files = {
        "tensorflow/__init__.py": (TOY_TENSORFLOW / "start.py").read_bytes(),
        "tensorflow/api.py": (TOY_TENSORFLOW / "api.py").read_bytes(),
        "tensorflow/build.py": build,
        "tensorflow/core.py": "",
        "tensorflow/blob": PAYLOAD,
        **(more_files or {}),
    }
    return wheel(name, version, files, requires=["numpy>=1.20"])


def catalogue():
    wheels = [tensorflow("tensorflow-cpu", version) for version in (VERSION, f"{RELEASE}.0", f"{OTHER_RELEASE}.0")]
    wheels += [tensorflow("tensorflow", "2.9.3"), tensorflow("tensorflow-gpu", "1.12.3")]
    wheels += [wheel("numpy", version) for version in ("1.16.0", "1.26.0", "2.1.0", "3.0.0")]
    wheels += [wheel(name, "1.0") for name in ("pip", "tensorboard", "pandas", "matplotlib")]
    wheels += [wheel("h5py", "2.10"), sdist("sourceonly", "1.0")]
    wheels.append(
        wheel(
            "tool", "1.0", {"tool.py": "import sys\ndef main(): print(ascii(sys.prefix))\n"}, script="tool = tool:main"
        )
    )
    wheels.append(wheel("ipykernel", "1.0", {"ipykernel/__init__.py": "", "ipykernel/kernelspec.py": KERNELSPEC}))
    wheels.append(wheel("addon", "1.0", requires=["tensorflow"]))
    for stack in ("pip-11.8-cudnn8.6", "pip-11.8-cudnn8.9"):
        wheels += [wheel(*pin.split("==")) for pin in recipes.stack(stack).wheels]
    conda = [conda_python(version) for version in sorted({PYTHON, "3.6", "3.10"})]
    conda.append(conda_package("pip", "1.0", {"share/pip/blob": PAYLOAD}, depends=["python"]))
    conda += [
        conda_package(name, version, {f"lib/{name}.txt": ""})
        for name, version in [("cudatoolkit", "11.2.2"), ("cudnn", "8.1.0")]
    ]
    return dict(wheels), conda


class Server(ThreadingHTTPServer):
    """`faults[filename]` lists what goes wrong with the next requests for it. `requests` logs (path, Range)."""

    def __init__(self, wheels, conda):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.wheels, self.conda = dict(wheels), list(conda)
        self.faults, self.requests, self.login, self.hashes = {}, [], None, True
        self.dates, self.yanked, self.logins, self.harm_repodata = {}, {}, [], None
        self.pages = {}  # a status and HTML that stand in for a project's page
        self.gives_dates = True
        self.stalled, self.closing = threading.Event(), threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients are killed on purpose."""

    def offer(self, *packages):
        self.wheels.update(packages)

    def ranges(self, filename):
        return [asked for path, asked in self.requests if path.endswith(filename)]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_HEAD(self):
        self.reply(405, b"")

    def do_GET(self):
        server, path = self.server, "/" + self.path.split("/", 3)[3] if "://" in self.path else self.path
        server.requests.append((self.path, self.headers["Range"]))
        server.logins.append(self.headers["Authorization"])
        if (
            server.login
            and self.headers["Authorization"] != "Basic " + base64.b64encode(server.login.encode()).decode()
        ):
            return self.reply(401, b"", {"WWW-Authenticate": "Basic"})
        *folders, last = path.strip("/").split("/")
        if folders == ["simple"]:
            return self.page(last)
        if last == "repodata.json":
            return self.reply(200, (server.harm_repodata or bytes)(repodata(server.conda, folders[-1]).encode()))
        data = server.wheels.get(unquote(last)) or next((data for name, data, _ in server.conda if name == last), None)
        return self.file(last, data) if data else self.reply(404, b"")

    def page(self, project):
        if project in self.server.pages:
            self.reply(*self.server.pages[project], {"Content-Type": "text/html"})
            return
        files = [
            {
                "filename": name,
                "url": f"../../files/{name}",
                "hashes": {"sha256": hashlib.sha256(data).hexdigest()} if self.server.hashes else {},
                "size": len(data),
                "upload-time": f"{self.server.dates.get(name, '2015-01-01')}T12:00:00Z",
                "yanked": self.server.yanked.get(name, False),
            }
            for name, data in self.server.wheels.items()
            if name.split("-")[0].replace("_", "-") == project
        ]
        if not self.server.gives_dates:
            for file in files:
                del file["upload-time"]
        page = {"meta": {"api-version": "1.1"}, "name": project, "files": files, "versions": []}
        self.reply(
            200 if files else 404, json.dumps(page).encode(), {"Content-Type": "application/vnd.pypi.simple.v1+json"}
        )

    def file(self, name, data):
        fault = (self.server.faults.get(name) or [None]).pop(0)
        if isinstance(fault, int):
            return self.reply(fault, b"", {"Retry-After": "1"} if fault == 429 else {})
        if fault == "corrupt":
            data = data[:-1] + bytes([data[-1] ^ 1])
        status, headers = 200, {}
        if self.headers["Range"] and fault != "ignore-range":
            first, _, last = self.headers["Range"].removeprefix("bytes=").partition("-")
            start, end = int(first), int(last or len(data) - 1)
            status, headers, data = 206, {"Content-Range": f"bytes {start}-{end}/{len(data)}"}, data[start : end + 1]
        self.reply(status, data, headers, cut=len(data) // 2 if fault in ("drop", "stall") else None)
        if fault == "stall":
            self.server.stalled.set()
            self.server.closing.wait(30)
        return None

    def reply(self, status, body, headers=None, cut=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[:cut])
        self.wfile.flush()
