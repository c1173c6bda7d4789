"""Progress bars, in plain text: a widget would be an error in the notebook once it is saved."""

import sys
from typing import Any

from tqdm import tqdm


def progress_bar(*items: Any, **options: Any) -> tqdm:
    in_notebook = "ipykernel" in sys.modules  # where the error stream is shown in red
    return tqdm(*items, file=sys.stdout if in_notebook else sys.stderr, **options)
