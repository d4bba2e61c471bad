"""The names that PyTorch has. `tools/catalog.py` writes them to `names.txt`.

A line is a module's path and then its entries; or, after a colon, those of a class or an object.
`~` stands for `torch`. An entry is one of:

| entry         | what the name is                                             |
| ------------- | ------------------------------------------------------------ |
| `name`        | a function                                                   |
| `$name`       | any other value                                              |
| `name(bases)` | a class                                                      |
| `name=path`   | what is at that path; one that ends in a dot lacks this name |
"""

import re
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

_ENTRY = re.compile(r"(\$?)(\w+)([=(]?)([^ )]*)")


class Entry(NamedTuple):
    kind: Literal["function", "value", "class", "alias"]
    paths: tuple[str, ...] = ()
    """The bases, or the one that it is an alias of."""


_text = Path(__file__).with_name("names.txt").read_text("utf-8").replace("~", "torch")
_LINES = dict(line.partition(" ")[::2] for line in _text.splitlines())


def is_module(path: str) -> bool:
    return path in _LINES


@cache
def entries(owner: str) -> dict[str, Entry]:
    """Those of a module, or of `path:`."""
    found = {}
    for is_value, name, mark, rest in _ENTRY.findall(_LINES.get(owner, "")):
        if mark == "=":
            found[name] = Entry("alias", (rest + name * rest.endswith("."),))
        elif mark:
            found[name] = Entry("class", tuple(filter(None, rest.split(","))))
        else:
            found[name] = Entry("value" if is_value else "function")
    return found


def canonical(path: str) -> str:
    """Of all the paths to one object, that under which it is listed."""
    module, _, name = path.rpartition(".")
    found = re.search(rf"(?:^| ){name}=(\S+)", _LINES.get(module, ""))
    return found[1] + name * found[1].endswith(".") if found else path
