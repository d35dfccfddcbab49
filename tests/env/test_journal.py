"""Kills and signals at seeded moments lose nothing, and leave no process behind."""

import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import toys
from conftest import installed, output, python_in, start, toy_request

if sys.platform != "linux":
    pytest.skip("needs fork, and Linux's signals", allow_module_level=True)
ENV = Path("env")
NEVER = 10**6


@pytest.fixture
def attempt(server, tmp_path):
    with (tmp_path / "killer.log").open("w+") as log:
        command = [sys.executable, Path(__file__).with_name("killer.py")]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True) as killer:

            def run(how, kind, moment, *words):
                print(how, kind, moment, *words, sep="\t", file=killer.stdin, flush=True)
                return int(killer.stdout.readline())

            yield run
        log.seek(0)
        assert "Traceback" not in log.read()


@pytest.fixture
def locks(cli, server, backend):
    """Two locks that differ in a wheel, and on conda in a conda package too. Those are large enough to kill midway."""
    many = {f"many/{number}.txt": str(number) for number in range(300)}
    server.offer(toys.wheel("many", "1.0", many | {"many/__init__.py": ""}))
    server.conda.append(toys.conda_package("plenty", "1.0", {f"share/{path}": text for path, text in many.items()}))
    extras = ["--with", "many", *(["--conda", "plenty"] if backend == "conda" else [])]
    cli("lock", *toy_request(backend), "--with", "tool", "-o", "small")
    cli("lock", *toy_request(backend), *extras, "-o", "large")
    return ["small", "large"]


def create(lock):
    return "create", "--lock", lock, "-p", ENV, "--no-verify"


def settled(cli, backend):
    """Which lock the environment is at, after checking that it is whole. None if there is no environment."""
    if not cli("envs", "--json").json["environments"]:
        return None
    lock = "large" if "many" in installed(ENV) else "small"
    output(python_in(ENV), "-c", "import many" if lock == "large" else "import tool")
    assert (ENV / "share/many/0.txt").exists() == (lock == "large" and backend == "conda")
    assert cli(*create(lock), "--json").json["changed"] is False
    return lock


@pytest.mark.parametrize("backend", ["conda"])  # tfenv puts wheels in a stage itself.
def test_a_kill_while_an_engine_writes_changes_nothing(cli, attempt, locks, backend):
    cli(*create("large"))
    cli(*create("small"))
    starts = attempt("SIGKILL", "engine", NEVER, *create("large"))
    assert starts == 1
    cli(*create("small"))
    for moment in range(1, starts + 1):
        for how in ("SIGKILL", "SIGINT"):
            assert attempt(how, "engine", moment, *create("large")) == -1
            assert settled(cli, backend) == "small"


def test_kills_throughout_an_update_leave_the_old_environment_or_the_new(cli, attempt, locks, backend):
    cli(*create("large"))
    cli(*create("small"))
    moments = attempt("SIGKILL", "self", NEVER, *create("large"))
    chance, outcomes = random.Random(backend), set()
    for moment in [*sorted(chance.sample(range(1, moments), 7)), None]:
        if moment is None:  # The very last. Bytecode that the checks left has changed the count.
            for _ in range(2):
                cli(*create("small"))
                moment = attempt("SIGKILL", "self", NEVER, *create("large"))
        cli(*create("small"))
        attempt(chance.choice(["SIGKILL", "SIGKILL", "SIGHUP"]), "self", moment, *create("large"))
        outcomes.add(settled(cli, backend))
    assert outcomes == {"small", "large"}  # Some came before the commit, and some after.


def test_no_order_of_creates_kills_removes_and_writes_loses_a_file(cli, attempt, locks, backend):
    chance, mine, stops = random.Random(f"{backend}1"), {}, 0
    cli(*create("large"))
    for step in range(14):
        # Anywhere but in the journal, whose files are on their way in or out.
        folders = [
            Path(folder) for folder, _, _ in os.walk(ENV) if not {"journal", "committed"} & set(Path(folder).parts)
        ]
        for folder in chance.sample(sorted(folders), min(2, len(folders))):
            path = folder / chance.choice(["", "sub"]) / f"mine-{step}{chance.choice(['.py', '.txt', ''])}"
            path.parent.mkdir(exist_ok=True)
            path.write_text(mine.setdefault(path, f"step {step}"))
        words = chance.choice([create("small"), create("large"), create("large"), ("remove", ENV), ("envs",)])
        kind, moment = chance.choice(
            [("self", chance.randint(1, 60)), ("self", chance.randint(1, 400)), ("engine", 1), ("self", NEVER)]
        )
        stops += attempt(chance.choice(["SIGKILL", "SIGKILL", "SIGINT"]), kind, moment, *words) == -1
        assert {path: path.read_text() for path in mine} == mine
        if ENV.exists() and not any(ENV.glob("tfenv-meta/[rcj]*")):  # After a removal the folder is the user's own.
            (ENV / "tfenv-meta").mkdir(exist_ok=True)
            (ENV / "tfenv-meta" / "claim").touch()
    cli(*create("large"))
    assert settled(cli, backend) == "large" and stops > 2
    cli("remove", ENV)
    assert {path: path.read_text() for path in ENV.rglob("*") if not path.is_dir()} == mine


def test_an_interrupt_that_python_drops_still_stops_the_command(toy_lock, backend):
    script = (
        "import signal, subprocess, sys\n"
        "from tfenv.cli import main\n"
        "class Lost:\n"
        "    def __del__(self): raise KeyboardInterrupt\n"
        "first = [True]\n"
        "sys.addaudithook(lambda event, _: event == 'subprocess.Popen' and first and first.pop() and Lost() and None)\n"
        "main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *map(str, create(toy_lock(backend)))], capture_output=True, text=True
    )
    assert done.returncode == 130 and "Traceback" not in done.stderr and not ENV.exists()


def has_ended(pid):
    for _ in range(1000):
        stat = Path(f"/proc/{pid}/stat")
        if not stat.exists() or stat.read_text().rpartition(") ")[2].startswith("Z"):
            return True
        time.sleep(0.01)
    os.kill(pid, signal.SIGKILL)
    return False


@pytest.mark.parametrize(("how", "code"), [(signal.SIGHUP, 129), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_the_command_of_run_and_its_children_end_with_tfenv(cli, toy_lock, backend, how, code):
    cli(*create(toy_lock(backend)))
    script = "sleep 100 & sleep 0.3; echo $$ $!; wait"  # tfenv can tie a child to itself only once it has started.
    child = start("run", ENV, "--", "sh", "-c", script, start_new_session=True)
    pids = [int(word) for word in child.stdout.readline().split()]
    child.send_signal(how)
    assert child.wait(30) == code and [has_ended(pid) for pid in pids] == [True, True]


@pytest.mark.parametrize("how", [signal.SIGHUP, signal.SIGTERM, signal.SIGKILL])
def test_a_source_build_ends_with_tfenv(server, backend, tmp_path, how):
    note = tmp_path / "builder.pid"
    stall = f"import os, time; open({str(note)!r}, 'w').write(f'{{os.getpid()}}\\n'); time.sleep(100)"
    server.offer(toys.sdist("endless", "1.0", before_build=stall))
    child = start("create", *toy_request(backend), "--with", "endless")
    while not (note.exists() and note.read_text().endswith("\n")):
        assert child.poll() is None, child.communicate()
        time.sleep(0.02)
    child.send_signal(how)
    child.wait(30)
    assert has_ended(int(note.read_text()))
