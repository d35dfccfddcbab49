"""Company networks: whatever lets tfenv lock also lets it download, and a refusal says what to do."""

import json
import os
from pathlib import Path

import pytest
import toys
from conftest import linux_only, toy_request
from network_set_ups import SET_UPS
from toy_networks import LOGIN, TOKEN, Mirror, Network

from tfenv import process
from tfenv.engines import git
from tfenv.locks import files
from tfenv.net import indexes
from tfenv.net.client import Client

PUBLIC = "https://public.example"


@pytest.fixture
def net(catalogue, home, monkeypatch):
    with Network(catalogue, home, monkeypatch) as network:
        yield network


def lock_then_download(cli, net, backend, *options):
    """Locks, then creates with an empty cache."""
    said = [cli("lock", *toy_request(backend), *options), cli("cache", "clean")]
    net.mirror.requests.clear()
    said.append(cli("create", "--lock", ".", "--no-verify"))
    fetched = {Path(path).suffix for path, _ in net.mirror.requests}
    assert ".whl" in fetched and (".bz2" in fetched) == (backend == "conda")
    printed = "".join(item.out + item.err for item in said)
    folders = [Path("lockfiles"), net.home / "cache", net.home / "data"]
    written = [path for folder in folders for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]
    assert "hunter2" not in printed and not [path for path in written if b"hunter2" in path.read_bytes()]
    assert not any(b"127.0.0.1" in path.read_bytes() for path in Path("lockfiles").rglob("*.*"))


@pytest.mark.parametrize("name", SET_UPS)
def test_a_set_up_serves_locking_and_downloading(cli, net, name):
    """tests/real/test_network_tools.py runs the whole of `create` with each, on both backends."""
    SET_UPS[name](net)
    net.start()
    said = cli("lock", *toy_request()).err
    assert "hunter2" not in said and ("not checking the certificate" in said) == ("_host" in name)
    client, wheel, (package, content, _) = Client(), "pandas-1.0-py3-none-any.whl", net.mirror.conda[0]
    with client.get(client.remember(indexes.file_url(client, "pandas", wheel))) as response:
        assert response.content == net.mirror.wheels[wheel]
    with client.get(f"{client.channel_url('conda-forge')}/linux-64/{package}") as response:
        assert response.content == content


@pytest.mark.parametrize("name", ["login_in_the_address", "a_token_in_the_middle_of_the_path"])
def test_no_secret_is_shown_or_written_down(cli, net, backend, name):
    SET_UPS[name](net)
    lock_then_download(cli, net.start(), backend)


def wrong_login(net):
    net.mirror.login, net.pip["keyring-provider"] = "me:changed", "disabled"
    net.url = net.with_login()


def keyring_turned_off(net):
    SET_UPS["keyring_alone"](net)
    net.pip["keyring-provider"] = "disabled"


def unknown_authority(net):
    net.secure(trusted=False)
    net.pip["trusted-host"] = "127.0.0.1:1 localhost"
    net.conda["ssl_verify"] = False


def no_client_certificate(net):
    net.secure(mutual=True)


def no_proxy_login(net):
    net.set(http_proxy=net.proxy(LOGIN))


def wrong_tunnel_login(net):
    net.secure()
    net.set(https_proxy=f"me:hunter2@{net.proxy(LOGIN)}")


@pytest.mark.parametrize(
    ("fault", "hint"),
    [
        (wrong_login, "did not accept the login"),
        (keyring_turned_off, "uv auth login"),
        (unknown_authority, "SSL_CERT_FILE"),
        (no_client_certificate, "SSL_CLIENT_CERT"),
        (no_proxy_login, "the proxy needs a valid login"),
        (wrong_tunnel_login, "the proxy needs a valid login"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_refusal_has_the_same_hint_for_locking_and_downloading(
    cli, toy_lock, catalogue, home, monkeypatch, fault, hint
):
    lock = toy_lock()
    cli("cache", "clean")
    with Network(catalogue, home, monkeypatch) as net:
        fault(net)
        net.start()
        for command in (["lock", *toy_request()], ["create", "--lock", lock]):
            refused = cli(*command, "--json", code=4)
            assert hint in " ".join(refused.json["error"]["hints"]), refused.err
            assert "hunter2" not in refused.out + refused.err and "Retrying" not in refused.err


def test_an_extra_index_that_needs_a_saved_login_is_not_passed_over(cli, net, lab):
    lab.login = LOGIN
    net.keyring(lab.url.removeprefix("http://"))
    net.start()
    locked = cli("lock", *toy_request(), "--index", f"{lab.url}/simple", "--with", "pandas", "--json")
    versions = {item.name: item.version for item in files.read(Path(locked.json["locks"][0]["path"])).packages}
    assert versions["pandas"] == "0.9+lab"
    assert set(net.mirror.logins) == {None}


def test_a_redirect_gets_its_own_proxy_and_not_the_login(cli, net, catalogue):
    net.mirror.login = LOGIN
    net.url = net.with_login()
    with Mirror(*catalogue) as storage:
        proxy = net.proxy(only_way=False)
        net.last_proxy.port = storage.server_port
        net.mirror.redirect = f"http://{net.closed_port()}"
        net.set(http_proxy=proxy, no_proxy=net.mirror.url.removeprefix("http://"))
        net.start()
        name = next(iter(storage.wheels))
        with Client().get(f"{net.mirror.url}/files/{name}") as response:
            assert response.content == storage.wheels[name]
        assert storage.logins == [None] and all(net.mirror.logins)


def test_one_tools_proxy_is_not_lent_to_the_other_tools_own_mirror(net):
    net.pip["proxy"] = "proxy.example:3128"
    net.conda["channel_alias"] = "https://inside.example"
    net.start()
    client = Client()
    assert client.transport.proxy(client.channel_url("conda-forge"), for_conda=True) is None
    assert client.transport.proxy(f"{PUBLIC}/lab", for_conda=True) == "http://proxy.example:3128"


def test_git_gets_pips_proxy_and_keeps_the_users_own_variables(net):
    net.pip["proxy"] = net.proxy()
    net.url = net.with_login()
    net.set(GIT_CONFIG_COUNT=1, GIT_CONFIG_KEY_0="user.name", GIT_CONFIG_VALUE_0="toy")
    net.start()
    variables = git.variables(Client())
    assert process.run(["git", "config", "user.name"], env=variables).stdout.strip() == "toy"
    process.run(["git", "ls-remote", f"http://{net.closed_port()}/tools.git"], env=variables)
    assert net.last_proxy.asked


@pytest.fixture
def public(home, monkeypatch):
    """No mirror is set, and named channels are on a host that nobody asks."""
    monkeypatch.delenv("TFENV_INDEX_URL")
    monkeypatch.delenv("TFENV_CONDA_MIRROR")
    monkeypatch.setattr("tfenv.catalog.channels.public_url", lambda name: name if "://" in name else f"{PUBLIC}/{name}")


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode("utf-16"))


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".pip/pip.{}", "[global]\nindex_url = https://m.example/x"),
        ("venv/pip.{}", "[install]\nindex-url = https://m.example/x"),
        ("{}uv/uv.toml", '[[index]]\nurl = "https://m.example/x"\ndefault = true'),
    ],
)
def test_pips_and_uvs_mirrors_are_honoured(public, home, monkeypatch, file, text):
    monkeypatch.setenv("VIRTUAL_ENV", str(home / "venv"))
    fills = ("ini", "") if os.name == "nt" else ("conf", ".config/")
    save(home / file.format(fills["uv" in file]), text)
    assert Client().index == "https://m.example/x/"


@pytest.mark.parametrize(
    ("file", "variable", "value"),
    [
        (".condarc", None, None),
        (".mambarc", None, None),
        (".conda/condarc.d/10-mirror.yml", None, None),
        (".config/conda/condarc.d/mirror.yaml", None, None),
        ("micromamba/.mambarc", None, None),
        ("miniforge/.condarc", "CONDA_EXE", "miniforge/bin/conda"),
        ("root/condarc.d/mirror.yml", "MAMBA_ROOT_PREFIX", "root"),
        ("active/.condarc", "CONDA_PREFIX", "active"),
        ("chosen.yml", "CONDARC", "chosen.yml"),
    ],
)
def test_condas_files_are_read_wherever_it_reads_them(public, home, monkeypatch, file, variable, value):
    if variable:
        monkeypatch.setenv(variable, str(home / value))
    monkeypatch.setenv("MIRROR_HOST", "m.example")
    save(home / file, "channel_alias: https://${MIRROR_HOST}/x")
    assert Client().channel_url("conda-forge") == "https://m.example/x/conda-forge"


@pytest.mark.parametrize(
    ("text", "name", "address"),
    [
        ("channel_alias: https://m.example/x/", "lab", "https://m.example/x/lab"),
        ("custom_channels: {conda-forge: https://m.example/x/}", "conda-forge", "https://m.example/x/conda-forge"),
        ("custom_channels: {conda-forge: https://m.example/x/}", "lab", f"{PUBLIC}/lab"),
        ("custom_channels: {lab: https://m.example}", "lab/label/old", "https://m.example/lab/label/old"),
        ("custom_channels: {lab: https://m.example}\nchannel_alias: https://n.example", "lab", "https://m.example/lab"),
        ("channels: [https://m.example/x/conda-forge]", "conda-forge", "https://m.example/x/conda-forge"),
        ("mirrored_channels: {lab: [https://m.example/copy]}", "lab", "https://m.example/copy"),
        ("channel_alias: https://m.example", "conda-forge", "https://m.example/conda-forge"),
        ("custom_channels: {other: https://m.example}", "site", "https://site.example/site"),
        ("channel_alias: [\n", "lab", f"{PUBLIC}/lab"),
        ("channel_alias: 5\ncustom_channels: [a]\nproxy_servers: x\nchannels: {a: b}", "lab", f"{PUBLIC}/lab"),
    ],
)
def test_a_named_channel_is_where_condas_settings_put_it(public, home, monkeypatch, text, name, address):
    monkeypatch.setenv("CONDA_ROOT", str(home / "miniforge"))
    installed = {
        "mirrored_channels": {"conda-forge": [f"{PUBLIC}/conda-forge", "https://second.example/conda-forge"]},
        "custom_channels": {"site": "https://site.example"},
    }
    save(home / "miniforge/.condarc", json.dumps(installed))
    save(home / ".condarc", text)
    assert Client().channel_url(name if name == "conda-forge" else f"{PUBLIC}/{name}") == address


@linux_only
@pytest.mark.parametrize("how", ["custom_channels", "multichannel", "listed", "saved token", "saved login"])
def test_a_private_channel_locks_and_downloads_with_its_credentials(cli, net, monkeypatch, how):
    nowhere = f"http://{net.closed_port()}"
    monkeypatch.setattr(
        "tfenv.catalog.channels.public_url", lambda name: name if "://" in name else f"{nowhere}/{name}"
    )
    with Mirror({}, [toys.conda_package("ffmpeg", "1.0", {"share/ffmpeg": ""})]) as private:
        private.below = TOKEN if how == "saved token" else f"/api{TOKEN}"
        channel = locked_as = f"{private.url}/api/lab"
        net.set(LAB_TOKEN="hunter2")
        base = f"{private.url}/api/t/${{LAB_TOKEN}}"
        if how == "custom_channels":
            net.conda["custom_channels"] = {"lab": base}
            channel, locked_as = "lab/label/old", f"{nowhere}/lab/label/old"
        elif how == "multichannel":
            net.conda |= {"custom_multichannels": {"ours": [f"{base}/lab"]}}
            channel = "ours"
        elif how == "listed":
            net.conda["channels"] = [f"{base}/lab"]
        elif how == "saved token":
            net.mamba_login(private.url, type="CondaToken", token="hunter2")
        else:
            private.below, private.login = "", "me:hunter2"
            net.mamba_login(private.url, type="BasicHTTPAuthentication", user="me", password="aHVudGVyMg==")
        net.start()
        path = Path(
            cli("lock", *toy_request("conda"), "--channel", channel, "--conda", "ffmpeg", "--json").json["locks"][0][
                "path"
            ]
        )
        assert {item.name: item.channel for item in files.read(path).packages}["ffmpeg"] == locked_as
        assert "hunter2" not in path.read_text()
        cli("create", "--lock", path, "--no-verify", "--prefix", "env")
        assert Path("env/share/ffmpeg").exists()


def test_settings_that_are_not_applied_get_one_line(cli, server, monkeypatch):
    monkeypatch.setenv("PIP_FIND_LINKS", "wheels")
    monkeypatch.setenv("PIP_CONSTRAINT", "limits.txt")
    said = cli("lock", *toy_request(), "--with", "pandas").err
    assert said.count("not applying pip's find-links, pip's constraint") == 1
    monkeypatch.delenv("PIP_FIND_LINKS")
    monkeypatch.setenv("PIP_CONSTRAINT", "file:///env/tfenv-meta/constraints.txt")
    assert "not applying" not in cli("lock", *toy_request(), "-U").err


def test_a_mistyped_proxy_is_refused_at_once_and_unseen(cli, toy_lock, monkeypatch):
    lock = toy_lock()
    monkeypatch.setenv("http_proxy", "htp://me:hunter2@127.0.0.1:port")
    said = cli("create", "--lock", lock, code=4).err
    assert "the proxy's" in said and "hunter2" not in said and "Retrying" not in said


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_netrc_file_as_windows_saves_it_logs_in(cli, net, encoding):
    net.mirror.login = "me:caf\u00e9"
    net.write("_netrc", "machine 127.0.0.1\r\nlogin me\r\npassword caf\u00e9\r\n".encode(encoding))
    lock_then_download(cli, net.start(), "pip")


def test_another_tools_unusable_settings_stop_nothing(cli, net):
    net.pip["trusted-host"] = "a:b [x"
    net.start()
    net.set(UV_CONFIG_FILE=net.write("own.toml", 'index = [1, {url = "http://me:hunter2@[x", explicit = true}]'))
    net.write(".netrc", "hunter2")
    said = cli("lock", *toy_request()).err
    assert ".netrc, which cannot be read" in said and "hunter2" not in said


def test_a_redirect_to_what_is_no_address_is_a_failed_download(cli, server, toy_lock, monkeypatch):
    lock = toy_lock()
    monkeypatch.setattr(toys._Handler, "do_GET", lambda self: self.reply(302, b"", {"Location": "http://[bad/x"}))
    assert "not valid" in cli("create", "--lock", lock, "-p", "env", code=4).err
