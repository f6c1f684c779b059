"""Set up a private environment in `.venv` if need be, then run the dashboard or the tests.

python run.py [streamlit options]
python run.py test [pytest options]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(target: str) -> None:
    """Skipped when nothing has changed, so that a lecture hall needs no network."""
    wanted = (ROOT / "requirements.txt").read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    record = ENVIRONMENT / f"installed{target.strip('.')}"
    if PYTHON.exists() and record.exists() and record.read_bytes() == wanted:
        return
    print("Installing what Basins needs into .venv. This happens once.", flush=True)
    if not PYTHON.exists() or subprocess.call([PYTHON, "-c", "import pip"]):
        venv.create(ENVIRONMENT, with_pip=True)
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", target], cwd=ROOT):
        sys.exit("The installation failed; pip's reason is above. The first run needs a network.")
    record.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file must be able to say so
        sys.exit(f"Basins needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install(".[test]")
        command = ["pytest", "--numprocesses=auto", "--maxprocesses=4", *arguments[1:]]
    else:
        install(".")
        command = ["streamlit", "run", "dashboard.py", *arguments]
    try:
        return subprocess.call([PYTHON, "-m", *command], cwd=ROOT)
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
