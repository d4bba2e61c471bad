"""Flatten nested containers to their leaves and rebuild them, as `torch.utils._pytree` does."""

from collections import OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

__all__ = [
    "SUPPORTED_NODES", "TreeSpec", "register_pytree_node", "tree_flatten", "tree_leaves",
    "tree_map", "tree_map_only", "tree_structure", "tree_unflatten",
]  # fmt: skip

Flatten = Callable[[Any], tuple[Iterable[Any], Any]]
Unflatten = Callable[[Any, Any], Any]
IsLeaf = Callable[[Any], bool] | None


class NodeDef(NamedTuple):
    type: Any
    flatten_fn: Flatten
    unflatten_fn: Unflatten


SUPPORTED_NODES: dict[Any, NodeDef] = {}
"""By exact type: a subclass is a leaf unless it is registered too, or is a named tuple."""


def register_pytree_node(
    cls: Any, flatten_fn: Flatten, unflatten_fn: Unflatten, **serialization: Any
) -> None:
    """`flatten_fn` gives a container's children and a context; `unflatten_fn` takes the two."""
    if cls in SUPPORTED_NODES:
        raise ValueError(f"{cls} is already registered as a pytree node")
    SUPPORTED_NODES[cls] = NodeDef(cls, flatten_fn, unflatten_fn)


def _dict_flatten(node: dict[Any, Any]) -> tuple[list[Any], Any]:
    return list(node.values()), list(node)


def _dict_unflatten(values: Iterable[Any], keys: Any) -> dict[Any, Any]:
    return dict(zip(keys, values))


register_pytree_node(tuple, lambda node: (node, None), lambda items, _: tuple(items))
register_pytree_node(list, lambda node: (node, None), lambda items, _: list(items))
register_pytree_node(deque, lambda node: (node, node.maxlen), deque)
register_pytree_node(namedtuple, lambda node: (node, type(node)), lambda items, cls: cls(*items))
register_pytree_node(dict, _dict_flatten, _dict_unflatten)
register_pytree_node(OrderedDict, _dict_flatten, lambda items, keys: OrderedDict(zip(keys, items)))
register_pytree_node(
    defaultdict,
    lambda node: (node.values(), [node.default_factory, list(node)]),
    lambda items, context: defaultdict(context[0], zip(context[1], items)),
)


@dataclass(frozen=True)
class TreeSpec:
    """A tree without its leaves. A leaf has no type."""

    type: Any
    context: Any
    children_specs: list["TreeSpec"]
    num_leaves: int

    def is_leaf(self) -> bool:
        return self.type is None

    def unflatten(self, leaves: Iterable[Any]) -> Any:
        listed = list(leaves)
        if len(listed) != self.num_leaves:
            raise ValueError(f"expected {self.num_leaves} leaves for this tree, got {len(listed)}")
        return self._rebuilt(iter(listed))

    def _rebuilt(self, leaves: Iterator[Any]) -> Any:
        if self.type is None:
            return next(leaves)
        children = [child._rebuilt(leaves) for child in self.children_specs]
        return SUPPORTED_NODES[self.type].unflatten_fn(children, self.context)

    def flatten_up_to(self, tree: Any) -> list[Any]:
        """The parts of another tree that stand where this one has its leaves."""
        if self.type is None:
            return [tree]
        if _node_type(tree) is self.type:
            if self.type in (dict, OrderedDict) and tree.keys() == set(self.context):
                tree = {key: tree[key] for key in self.context}
            children, context = SUPPORTED_NODES[self.type].flatten_fn(tree)
            if context == self.context and len(found := list(children)) == len(self.children_specs):
                pairs = zip(self.children_specs, found)
                return [part for spec, child in pairs for part in spec.flatten_up_to(child)]
        raise ValueError(f"the trees differ: a {type(tree).__name__} does not match {self}")


_LEAF = TreeSpec(None, None, [], 1)


def _node_type(tree: Any) -> Any:
    if type(tree) in SUPPORTED_NODES:
        return type(tree)
    return namedtuple if isinstance(tree, tuple) and hasattr(tree, "_fields") else None


def _flattened(tree: Any, leaves: list[Any], is_leaf: IsLeaf) -> TreeSpec:
    kind, before = _node_type(tree), len(leaves)
    if kind is None or (is_leaf and is_leaf(tree)):
        leaves.append(tree)
        return _LEAF
    children, context = SUPPORTED_NODES[kind].flatten_fn(tree)
    specs = [_flattened(child, leaves, is_leaf) for child in children]
    return TreeSpec(kind, context, specs, len(leaves) - before)


def tree_flatten(tree: Any, is_leaf: IsLeaf = None) -> tuple[list[Any], TreeSpec]:
    """The leaves in order, and what rebuilds the tree."""
    leaves: list[Any] = []
    return leaves, _flattened(tree, leaves, is_leaf)


def tree_unflatten(leaves: Iterable[Any], treespec: TreeSpec) -> Any:
    """The reverse of `tree_flatten`."""
    if not isinstance(treespec, TreeSpec):
        raise TypeError(f"tree_unflatten(): expected a TreeSpec, got {type(treespec).__name__}")
    return treespec.unflatten(leaves)


def tree_leaves(tree: Any, is_leaf: IsLeaf = None) -> list[Any]:
    """The first half of `tree_flatten`."""
    return tree_flatten(tree, is_leaf)[0]


def tree_structure(tree: Any, is_leaf: IsLeaf = None) -> TreeSpec:
    """The second half of `tree_flatten`."""
    return tree_flatten(tree, is_leaf)[1]


def tree_map(func: Callable[..., Any], tree: Any, *rests: Any, is_leaf: IsLeaf = None) -> Any:
    """A tree of `func` of each leaf, and of what stands there in the other trees."""
    leaves, spec = tree_flatten(tree, is_leaf)
    return spec.unflatten(map(func, leaves, *map(spec.flatten_up_to, rests)))


def tree_map_only(
    types: Any, /, func: Callable[[Any], Any], tree: Any, is_leaf: IsLeaf = None
) -> Any:
    """`tree_map`, which leaves alone whatever is not of these types, or fails this test."""
    is_test = callable(types) and not isinstance(types, type)
    wanted = types if is_test else lambda leaf: isinstance(leaf, types)
    return tree_map(lambda leaf: func(leaf) if wanted(leaf) else leaf, tree, is_leaf=is_leaf)
