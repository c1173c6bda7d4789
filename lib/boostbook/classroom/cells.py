"""Which cells of a notebook run in the page."""

import ast
import re
from typing import Any

from boostbook.names import Names, names_in, needed
from boostbook.program.stages import up_to

KINDS = ("exercise", "runnable")
CHECK_PIECE = "my.check()"
SHOWING = re.compile(r"my\.show\w*\(.*\)")  # a cell that shows the program, and runs none of it


def kind_of(cell: Any) -> str | None:
    return next((kind for kind in KINDS if kind in cell.metadata.get("tags", [])), None)


def described(cells: list[Any]) -> list[dict[str, Any]]:
    """What the page's script needs to know of each cell that runs there.

    A reader's work is stored under the first name that the cell defines, which outlasts a change
    to the cell's code or place. Only an exercise has a `check`: its last statement.
    """
    found: dict[str, dict[str, Any]] = {}
    for cell in filter(kind_of, cells):
        first = re.search(r"^(?:def|class) (\w+)|^(\w+)[\w, ]* = ", cell.source, re.MULTILINE)
        name = first[1] or first[2] if first else "cell"
        check = ast.unparse(ast.parse(cell.source).body[-1]) if kind_of(cell) == "exercise" else ""
        piece = stages_of(cells)[-1] if check == CHECK_PIECE else None
        name = "your piece" if piece else name
        while name in found:
            name += "+"
        found[name] = {"check": check, "name": name, "piece": piece, "source": cell.source}
    return [*found.values()]


def stages_of(cells: list[Any]) -> list[str]:
    """The stages of the reader's program whose pieces run in this notebook. The last is its own."""
    opened = re.search(r"^my = Program\('(\w+)'\)", "\n".join(imports(cells)), re.MULTILINE)
    return [stage.name for stage in up_to(opened[1])] if opened else []


def imports(cells: list[Any]) -> list[str]:
    """The cells' imports, one name to a statement, so that the page can take those it needs.

    The line that opens the reader's program counts as one.
    """
    lines = []
    for cell in cells:
        if cell.cell_type != "code" or kind_of(cell):
            continue
        try:
            statements = ast.parse(cell.source).body
        except SyntaxError:  # IPython's magics
            continue
        for statement in statements:
            if isinstance(statement, ast.Import):
                lines += [f"import {ast.unparse(name)}" for name in statement.names]
            elif isinstance(statement, ast.ImportFrom):
                lines += [
                    f"from {statement.module} import {ast.unparse(n)}" for n in statement.names
                ]
            elif ast.unparse(statement).startswith("my = Program("):
                lines.append(ast.unparse(statement))
    return lines


def dependence(cells: list[Any]) -> list[dict[str, Any]]:
    """For each code cell, what its output rests on: which editors, and whether the program."""
    names = [names_of(cell) for cell in cells]
    editors = [index for index, cell in enumerate(cells) if kind_of(cell)]
    runs_program = [
        "my" in own.used and not SHOWING.fullmatch(cell.source)
        for cell, own in zip(cells, names, strict=True)
    ]
    found = []
    for index in (index for index, cell in enumerate(cells) if cell.cell_type == "code"):
        sources = needed(names[index], names[:index])
        edited = [editors.index(source) for source in sources if source in editors]
        program = any(runs_program[source] for source in [*sources, index])
        found.append({"index": index, "editors": edited, "program": program})
    return found


def names_of(cell: Any) -> Names:
    try:
        return names_in(cell.source if cell.cell_type == "code" else "")
    except SyntaxError:  # IPython's magics
        return names_in("")
