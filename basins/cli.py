"""The `basins` command."""

import argparse
import os
import socket
import sys
from pathlib import Path
from typing import NoReturn

import ifaddr


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"basins: {' '.join(message.split())}\n")


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before NumPy loads
    if arguments[:1] == ["export"]:
        _export(arguments[1:])
    else:
        _serve(arguments)


def _serve(arguments: list[str]) -> None:
    parser = _Parser(
        prog="basins", description="Start the dashboard. See also: basins export --help"
    )
    parser.add_argument("--port", type=int, help="by default the first free one from 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--classroom", action="store_true", help="let the local network in, with no password"
    )
    options = parser.parse_args(arguments)
    if options.port is not None and not 0 < options.port < 65536:
        parser.error("--port must be from 1 to 65535.")
    flags = [] if options.port is None else [f"--server.port={options.port}"]
    flags += ["--server.headless=true"] * options.no_browser
    if options.classroom:
        addresses = local_addresses()
        if not addresses:
            parser.error("--classroom needs a network, and this computer is on none.")
        flags += classroom_flags(addresses)
        print("Classroom mode: anyone on this network can open the URL below.", flush=True)
        if others := addresses[1:]:
            print(
                f"If students cannot reach it, try {' or '.join(others)} in its place.", flush=True
            )

    from streamlit.web.cli import main as streamlit

    # `streamlit run` reads the .streamlit folder beside the script, wherever it is started from.
    streamlit(["run", str(dashboard_path()), *flags], prog_name="basins")


def dashboard_path() -> Path:
    """Inside the package when installed from a wheel; beside it in a checkout."""
    package = Path(__file__).parent
    return next(
        path
        for folder in (package / "app", package.parent)
        if (path := folder / "dashboard.py").exists()
    )


def local_addresses() -> list[str]:
    """This computer's IPv4 addresses, those of virtual adapters last."""
    virtual = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "virtual", "tun", "tap", "bridge")
    adapters = sorted(
        ifaddr.get_adapters(),
        key=lambda item: any(word in item.nice_name.lower() for word in virtual),
    )
    found = (ip.ip for adapter in adapters for ip in adapter.ips)
    return [ip for ip in found if isinstance(ip, str) and not ip.startswith(("127.", "169.254."))]


def classroom_flags(addresses: list[str]) -> list[str]:
    name = socket.gethostname().lower().removesuffix(".local")
    hosts = ["localhost", "127.0.0.1", name, f"{name}.local", *addresses]
    flags = ["--server.address=0.0.0.0", f"--browser.serverAddress={addresses[0]}"]
    return flags + [f"--server.allowedHosts={host}" for host in hosts]


def _export(arguments: list[str]) -> None:
    parser = _Parser(prog="basins export", description="Compute a lesson with no server.")
    parser.add_argument(
        "lesson",
        metavar="LESSON",
        help="a lesson's name, a copied link, or a lecture (NAME or FILE.txt)",
    )
    parser.add_argument(
        "settings", metavar="name=value", nargs="*", default=[], help="as in a link"
    )
    parser.add_argument("--data", type=Path, metavar="FILE", help="a table: CSV, TSV, text or xlsx")
    parser.add_argument(
        "--x",
        action="append",
        metavar="COLUMN",
        help="an input, by name or number; repeat for more",
    )
    parser.add_argument("--t", action="append", metavar="COLUMN", help="the target")
    parser.add_argument("--picture", type=Path, metavar="FILE", help="a PNG or JPEG")
    parser.add_argument("--slider", metavar="NAME", help="the one that stays live in an .html file")
    parser.add_argument(
        "-o", "--out", type=Path, required=True, help="OUT.json, .csv, .py or .html"
    )
    options = parser.parse_intermixed_args(arguments)

    from basins.export.command import run  # only now, so that --help is quick
    from basins.own_data.table import DataFileError
    from basins.settings import SettingError
    from engine.arrays import EngineError

    try:
        run(options)
    except (DataFileError, EngineError, SettingError) as error:
        parser.error(str(error))
    except OSError as error:
        parser.error(f"{error.filename or options.out}: {error.strerror}.")
