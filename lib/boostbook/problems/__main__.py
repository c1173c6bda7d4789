"""Write a problem sheet for each of the six weeks, and in another folder their worked keys."""

from argparse import ArgumentParser
from pathlib import Path

from boostbook.problems.sheets import files_for

parser = ArgumentParser(prog="python -m boostbook.problems", description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument(
    "--seed", type=int, required=True, help="whoever knows or guesses it can make the keys"
)
arguments = parser.parse_args()
files = {arguments.folder / name: html.encode() for name, html in files_for(arguments.seed).items()}
try:
    for path, data in files.items():
        if path.exists() and path.read_bytes() != data:
            parser.error(f"{path} holds something else, so nothing was written. Name a new folder.")
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
except OSError as error:
    parser.error(f"cannot write to {arguments.folder}: {error.strerror}")
print(f"Hand out {arguments.folder / 'sheets'}, and keep {arguments.folder / 'keys'}.")
print("Open a file in a browser to print it.")
