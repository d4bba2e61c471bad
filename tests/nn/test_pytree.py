"""`utils._pytree`."""

from collections import OrderedDict, defaultdict, deque, namedtuple

import pytest

Pair = namedtuple("Pair", "a b")
TREE = {"z": [1, (2, None)], "a": Pair(deque([3], 5), OrderedDict(k=defaultdict(list, x=4)))}


def test_a_tree_is_rebuilt_from_its_leaves(torch):
    trees = torch.utils._pytree
    leaves, spec = trees.tree_flatten(TREE)
    assert leaves == trees.tree_leaves(TREE) == [1, 2, None, 3, 4]
    assert repr(trees.tree_unflatten(iter(leaves), spec)) == repr(TREE)
    assert spec == trees.tree_structure(TREE) != trees.tree_structure([TREE])
    assert trees.tree_leaves([[1], [2]], lambda x: x == [2]) == [1, [2]]
    with pytest.raises(ValueError):
        trees.tree_unflatten(leaves[1:], spec)


def test_mapping_over_trees(torch):
    trees = torch.utils._pytree
    assert trees.tree_map(max, {"a": 1, "b": [5]}, {"b": [2], "a": 3}) == {"a": 3, "b": [5]}
    assert trees.tree_map_only(int, str, [1, 2.0]) == ["1", 2.0]
    with pytest.raises(ValueError):
        trees.tree_map(max, [1], (1,))


def test_a_class_can_be_registered(torch):
    class Box(list): ...

    trees = torch.utils._pytree
    assert len(trees.tree_leaves(Box([1, 2]))) == 1
    trees.register_pytree_node(Box, lambda box: (list(box), None), lambda items, _: Box(items))
    result = trees.tree_map(str, Box([1, 2]))
    assert (type(result), result) == (Box, ["1", "2"])
