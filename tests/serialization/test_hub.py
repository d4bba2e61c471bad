"""Downloads, from a server of the test's own on loopback."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.error import ContentTooShortError, HTTPError

import pytest

import numbatensor as nt

from ..forging import as_legacy, tensor

WEIGHTS = as_legacy({"w": tensor([1, 2])})
HASH = hashlib.sha256(WEIGHTS).hexdigest()[:8]


def zipped(data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("../inner.pth", data)
    return buffer.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if "absent" in self.path:
            return self.send_error(404)
        bodies = {"/old.zip": zipped(WEIGHTS), "/vast.zip": zipped(bytes(1 << 20))}
        body = bodies.get(self.path, WEIGHTS)
        self.send_response(200)
        if "unsized" not in self.path:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:-5] if "cut" in self.path else body)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def files_in(folder):
    return [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]


def test_a_download_is_checked_and_cached(server, tmp_path, capsys):
    url = f"{server.url}/net-{HASH}.pth?token=1"
    assert nt.hub.load_state_dict_from_url(url, check_hash=True)["w"].tolist() == [1, 2]
    assert capsys.readouterr().err.endswith("100%\n")
    assert nt.utils.model_zoo.load_url(url, map_location="meta")["w"].is_meta
    assert (len(server.requests), files_in(tmp_path)) == (1, [f"hub/checkpoints/net-{HASH}.pth"])


def test_the_folder_and_the_name_can_be_chosen(server, tmp_path, monkeypatch):
    monkeypatch.setattr(nt.hub, "_hub_dir", None)
    nt.hub.set_dir(tmp_path / "mine")
    assert nt.hub.get_dir() == str(tmp_path / "mine")
    nt.hub.load_state_dict_from_url(f"{server.url}/unsized", file_name="a.pt")
    with pytest.warns(UserWarning, match="has no hash in it"):
        nt.hub.load_state_dict_from_url(f"{server.url}/b.pt", tmp_path / "other", check_hash=True)
    assert sorted(files_in(tmp_path)) == ["mine/checkpoints/a.pt", "other/b.pt"]
    with pytest.raises(ValueError, match="names no file"):
        nt.hub.load_state_dict_from_url(f"{server.url}/")


@pytest.mark.parametrize(
    ("name", "error", "words"),
    [
        ("net-0123abcd.pth", RuntimeError, f"invalid hash value.*0123abcd.*{HASH}"),
        (f"cut-{HASH}.pth", ContentTooShortError, f"of {len(WEIGHTS)} bytes"),
        (f"absent-{HASH}.pth", HTTPError, "404"),
    ],
)
def test_a_failed_download_leaves_no_file(server, tmp_path, name, error, words):
    with pytest.raises(error, match=words) as raised:
        nt.hub.load_state_dict_from_url(f"{server.url}/{name}", check_hash=True)
    if error is HTTPError:
        raised.value.close()
    assert files_in(tmp_path) == []


def test_a_file_is_replaced_only_by_a_whole_download(server, tmp_path, capsys):
    (path := tmp_path / "kept").write_bytes(b"old")
    with pytest.raises(ContentTooShortError):
        nt.hub.download_url_to_file(f"{server.url}/cut", path, progress=False)
    assert path.read_bytes() == b"old"
    nt.hub.download_url_to_file(f"{server.url}/whole", path, HASH, progress=False)
    assert (path.read_bytes(), capsys.readouterr().err) == (WEIGHTS, "")


def test_an_old_zipped_checkpoint(server, tmp_path):
    assert nt.hub.load_state_dict_from_url(f"{server.url}/old.zip")["w"].tolist() == [1, 2]
    assert files_in(tmp_path) == ["hub/checkpoints/old.zip"]
    with pytest.raises(RuntimeError, match="unpacks to over 100 times"):
        nt.hub.load_state_dict_from_url(f"{server.url}/vast.zip")


def test_a_model_from_a_local_folder(tmp_path):
    (tmp_path / "hubconf.py").write_text("def net(size, *, scale): return size * scale")
    assert nt.hub.load(tmp_path, "net", 2, source="local", scale=3) == 6
    with pytest.raises(RuntimeError, match="has no function 'other'"):
        nt.hub.load(tmp_path, "other", source="local")
    (tmp_path / "hubconf.py").write_text("dependencies = ['os', 'no_such_package']")
    with pytest.raises(RuntimeError, match="needs no_such_package;"):
        nt.hub.load(tmp_path, "net", source="local")
    with pytest.raises(NotImplementedError, match="clone 'owner/name'"):
        nt.hub.load("owner/name", "net")
