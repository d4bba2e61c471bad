"""An index opens as one dict of the tensors in its shards."""

import io
import json

import pytest

import numbatensor as nt
from numbatensor._serialization.limits import BadFile
from numbatensor._serialization.mapping import is_mapped

pytestmark = pytest.mark.portable
WEIGHT_MAP = {"c": "two.bin", "a": "one.safetensors", "\xe9": "./two.bin"}
VALUES = [("c", [3]), ("a", [1]), ("\xe9", [4]), ("unlisted", [2])]


@pytest.fixture
def index(tmp_path):
    (folder := tmp_path / "model").mkdir()
    one = {"a": nt.tensor([1]), "unlisted": nt.tensor([2]), "c": nt.tensor([0])}
    nt.safetensors.save_file(one, folder / "one.safetensors")
    for path in folder / "two.bin", tmp_path / "model.bin":
        nt.save({"c": nt.tensor([3]), "\xe9": nt.tensor([4])}, path)
    (folder / "index.json").write_text(json.dumps({"metadata": {}, "weight_map": WEIGHT_MAP}))
    return folder / "index.json"


def values(found):
    return [(name, each.tolist()) for name, each in found.items()]


@pytest.mark.parametrize("mmap", [None, True, False])
def test_the_shards_are_read_unless_a_mapping_is_asked_for(index, mmap):
    found = nt.load(index, mmap=mmap)
    assert values(found) == VALUES
    assert is_mapped(index.with_name("two.bin").stat()) == bool(mmap)


def test_other_ways_to_open_an_index(index, monkeypatch):
    monkeypatch.chdir(index.parent)
    assert values(nt.safetensors.load_file("index.json")) == VALUES
    with index.open("rb") as file:
        assert values(nt.load(file)) == VALUES
    with pytest.raises(BadFile, match="give its path"):
        nt.load(io.BytesIO(index.read_bytes()))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_an_index_that_an_editor_saved(index, encoding):
    text = json.dumps({"weight_map": WEIGHT_MAP}, indent=2, ensure_ascii=False)
    index.write_text(f"\n{text}\n", encoding, newline="\r\n")
    assert values(nt.load(index)) == VALUES


@pytest.mark.parametrize(
    ("shard", "phrase"),
    [
        ("three.bin", "'three.bin' is missing"),
        ("a\0b", "is missing"),
        ("../model.bin", "outside the index's folder"),
        ("{parent}/model.bin", "outside the index's folder"),
        ("", "outside the index's folder"),
        ("index.json", "in its shard 'index.json', it is JSON"),
        ("one.safetensors", "lacks the tensor '\xe9'"),
        (7, "no weight_map"),
    ],
)
def test_a_bad_shard_is_named(index, tmp_path, shard, phrase):
    shard = shard.format(parent=tmp_path) if isinstance(shard, str) else shard
    index.write_text(json.dumps({"weight_map": WEIGHT_MAP | {"\xe9": shard}}))
    with pytest.raises(BadFile, match=rf"index\.json.*{phrase}"):
        nt.load(index)


@pytest.mark.only_on("linux", "darwin")
def test_links_lead_out_of_the_folder_only_in_a_folder_of_links(index, tmp_path):
    index.with_name("two.bin").unlink()
    index.with_name("two.bin").symlink_to("../model.bin")
    with pytest.raises(BadFile, match="outside the index's folder"):
        nt.load(index)
    index.rename(tmp_path / "blob")
    index.symlink_to("../blob")
    assert values(nt.load(index)) == VALUES
