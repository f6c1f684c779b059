"""The installed command, started from another folder. Every request here goes to loopback."""

import http.client
import socket
import subprocess
import sys
import zipfile
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from basins.cli import classroom_flags
from tools.browser import ROOT, server


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The wheel, unpacked into a folder of its own."""
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder],
        cwd=ROOT,
        check=True,
    )
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


@pytest.fixture(scope="module")
def address(installed):
    start = (
        f"import sys; sys.path.insert(0, {str(installed)!r}); from basins.cli import main; main()"
    )
    with server(
        command=(sys.executable, "-c", start, "--no-browser", "--port"), folder=installed.parent
    ) as running:
        yield running


def status(address, path, method="GET", **headers):
    connection = http.client.HTTPConnection("localhost", urlsplit(address).port)
    connection.request(method, path, b"{}" if method == "POST" else None, headers)
    with connection.getresponse() as response:
        return response.status


def test_the_wheel_puts_only_two_names_on_the_import_path(installed):
    assert {path.name for path in installed.iterdir() if path.suffix != ".dist-info"} == {
        "basins",
        "engine",
    }


def test_the_installed_dashboard_serves_its_stage(address):
    for path in (
        "/error_bars",
        "/stage/stage.js",
        "/stage/plotly.min.js",
        "/stage/covers/error_bars",
    ):
        assert status(address, path) == 200
    with connect(
        f"{address.replace('http', 'ws')}/stage/scenes/error_bars", origin=address, proxy=None
    ) as scenes:
        scenes.send('{"query": "hidden=2"}')
        assert b'"query":"hidden=2"' in scenes.recv()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux answers on the whole of 127/8.")
def test_it_listens_on_localhost_alone(address):
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", urlsplit(address).port))


def test_other_sites_are_turned_away(address):
    assert status(address, "/stage/stage.js", Host="rebound.example") == 400
    assert status(address, "/stage/services/export", "POST", Origin="http://other.example") == 403
    with pytest.raises(InvalidStatus):
        connect(
            f"{address.replace('http', 'ws')}/stage/scenes/error_bars",
            origin="http://other.example",
            proxy=None,
        )


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux answers on the whole of 127/8.")
def test_the_classroom_flags_open_it_to_the_address_shown():
    command = (sys.executable, "-m", "streamlit", "run", "dashboard.py", "--server.headless=true")
    with server(command=(*command, *classroom_flags(["127.0.0.2"]), "--server.port")) as address:
        port = urlsplit(address).port
        with connect(
            f"ws://127.0.0.2:{port}/stage/scenes/error_bars",
            origin=f"http://127.0.0.2:{port}",
            proxy=None,
        ) as scenes:
            scenes.send('{"query": ""}')
            assert b'"done":true' in scenes.recv()
        assert status(address, "/", Host="rebound.example") == 400
