"""Print the built site as one PDF, and link the site to it."""

from argparse import ArgumentParser
from pathlib import Path

from boostbook.classroom.downloads import PDF, link_pdf
from boostbook.pdf.binding import bind
from boostbook.pdf.printing import find_chromium, print_book

parser = ArgumentParser(prog="python -m boostbook.pdf", description=__doc__)
parser.add_argument("site", nargs="?", type=Path, default=Path("_build", "html"))
parser.add_argument("--paper", choices=["A4", "Letter"], default="A4")
arguments = parser.parse_args()
site = arguments.site.resolve()
if not (site / PDF).parent.is_dir():
    parser.error(f"{arguments.site} holds no built site. Run `jupyter-book build .` first.")
if not (chromium := find_chromium()):
    parser.error("Printing needs Chromium or Chrome. Install one, or set BOOSTBOOK_CHROMIUM to it.")
(site / PDF).write_bytes(print_book(bind(site), chromium, arguments.paper))
link_pdf(site, is_linked=True)
print(f"Wrote {arguments.site / PDF}")
