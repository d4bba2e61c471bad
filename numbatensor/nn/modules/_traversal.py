"""Finding the members of a tree of modules."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Self, cast

from ..._tensor.tensor import Tensor
from ..parameter import Parameter

if TYPE_CHECKING:
    from .module import Module

_MOST_LEVELS = 1000


class Traversal:
    """The methods of `Module` that walk its tree, or follow a path in it."""

    _parameters: dict[str, Any]
    _buffers: dict[str, Any]
    _modules: dict[str, Any]

    def _get_name(self) -> str:
        return self.__class__.__name__

    def get_submodule(self, target: str) -> "Module":
        """The module at a path such as `"encoder.0"`."""
        found = self
        for name in target.split(".") if target else ():
            found = _member(found, name, Traversal, "module")
        return cast("Module", found)

    def set_submodule(self, target: str, module: "Module", strict: bool = False) -> None:
        """Put a module at a path. If `strict`, it must replace one."""
        if not target or not isinstance(module, Traversal):
            raise ValueError(
                f"set_submodule(): expected a path and a Module, "
                f"got {target!r} and a {type(module).__name__}"
            )
        path, _, name = target.rpartition(".")
        parent = self.get_submodule(path)
        if strict or hasattr(parent, name):
            _member(parent, name, Traversal, "module")
        setattr(parent, name, module)

    def get_parameter(self, target: str) -> Parameter:
        """The parameter at a path."""
        path, _, name = target.rpartition(".")
        return _member(self.get_submodule(path), name, Parameter, "parameter")

    def get_buffer(self, target: str) -> Tensor:
        """The buffer at a path."""
        path, _, name = target.rpartition(".")
        owner = self.get_submodule(path)
        if name not in owner._buffers:
            raise AttributeError(f"{owner._get_name()} has no buffer {name!r}")
        return getattr(owner, name)

    def named_children(self) -> Iterator[tuple[str, "Module"]]:
        """The modules that this one holds directly, each once."""
        seen = set()
        for name, child in self._modules.items():
            if child is not None and id(child) not in seen:
                seen.add(id(child))
                yield name, child

    def named_modules(
        self, memo: "set[Module] | None" = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, "Module"]]:
        """This module and all below it, with their paths."""
        memo = set() if memo is None else memo
        # With recursion, each module would pass through a generator for every level above it.
        levels: list[tuple[str, Iterator[tuple[str, Any]]]] = [("", iter([(prefix, self)]))]
        while levels:
            start, siblings = levels[-1]
            for name, module in siblings:
                if module is None:
                    continue
                if module is not self and type(module).named_modules is not Traversal.named_modules:
                    yield from module.named_modules(memo, start + name, remove_duplicate)
                elif module not in memo:
                    if remove_duplicate:
                        memo.add(module)
                    yield (path := start + name), module
                    if children := module._modules:
                        levels.append((path and f"{path}.", iter(children.items())))
                        break
            else:
                levels.pop()
            if len(levels) > _MOST_LEVELS:
                raise RecursionError(f"named_modules(): a {self._get_name()} contains itself")

    def _named_members(
        self,
        get_members_fn: Callable[[Any], Iterable[tuple[str, Any]]],
        prefix: str = "",
        recurse: bool = True,
        remove_duplicate: bool = True,
    ) -> Iterator[tuple[str, Any]]:
        owners: Iterable[tuple[str, Traversal]] = [(prefix, self)]
        if recurse:
            owners = self.named_modules(prefix=prefix, remove_duplicate=remove_duplicate)
        seen: dict[int, Any] = {}  # it keeps them alive, so that no id is used again
        for path, owner in owners:
            for name, member in get_members_fn(owner):
                if member is not None and id(member) not in seen:
                    if remove_duplicate:
                        seen[id(member)] = member
                    yield _joined(path, name), member

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        """The parameters, with their paths."""
        return self._named_members(
            lambda module: module._parameters.items(), prefix, recurse, remove_duplicate
        )

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        """The buffers, with their paths."""
        return self._named_members(
            lambda module: module._buffers.items(), prefix, recurse, remove_duplicate
        )

    def children(self) -> Iterator["Module"]:
        """`named_children`, without the names."""
        return (each for _, each in self.named_children())

    def modules(self, remove_duplicate: bool = True) -> Iterator["Module"]:
        """`named_modules`, without the paths."""
        return (each for _, each in self.named_modules(remove_duplicate=remove_duplicate))

    def parameters(self, recurse: bool = True) -> Iterator[Parameter]:
        """`named_parameters`, without the paths."""
        return (each for _, each in self.named_parameters(recurse=recurse))

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        """`named_buffers`, without the paths."""
        return (each for _, each in self.named_buffers(recurse=recurse))

    def apply(self, fn: Callable[["Module"], object]) -> Self:
        """Call a function on every module, children first."""
        for child in self.children():
            child.apply(fn)
        fn(cast("Module", self))
        return self


def _member(owner: Traversal, name: str, kind: type, what: str) -> Any:
    """A property counts too, and so does whatever a wrapper's `__getattr__` finds."""
    found = getattr(owner, name, None)
    if not isinstance(found, kind):
        raise AttributeError(f"{owner._get_name()} has no {what} {name!r}")
    return found


def _joined(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name
