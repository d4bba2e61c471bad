"""Download checkpoints into PyTorch's cache, and build models from a local `hubconf.py`."""

import hashlib
import importlib.util
import os
import re
import shutil
import sys
import tempfile
import zipfile
from typing import Any, Self
from urllib.error import ContentTooShortError
from urllib.parse import urlparse
from urllib.request import Request, urlopen

from . import _missing
from ._core.callers import warn
from ._serialization import api, destination
from ._serialization.limits import MAX_INFLATION, BadFile

__all__ = ["download_url_to_file", "get_dir", "load", "load_state_dict_from_url", "set_dir"]

HASH_REGEX = re.compile(r"-([a-f0-9]*)\.")
"""It finds the start of a file's SHA-256 in its name, as in `resnet18-f37072fd.pth`."""
READ_DATA_CHUNK = 128 << 10

_hub_dir: str | None = None


def _get_torch_home() -> str:
    caches = os.environ.get("XDG_CACHE_HOME", "~/.cache")
    return os.path.expanduser(os.environ.get("TORCH_HOME", os.path.join(caches, "torch")))


def get_dir() -> str:
    """The cache's folder: `set_dir`'s, or `hub` in `$TORCH_HOME`, which is `~/.cache/torch`."""
    return os.path.join(_get_torch_home(), "hub") if _hub_dir is None else _hub_dir


def set_dir(d: str | os.PathLike[str]) -> None:
    """Choose the cache's folder."""
    global _hub_dir
    _hub_dir = os.path.expanduser(d)


class tqdm:
    """A line of progress on stderr. Packages import it by this name for their own downloads."""

    def __init__(self, *, total: int | None = None, disable: bool = False, **style: Any) -> None:
        self.total, self.disable, self.n = total, disable, 0
        self._shown = ""

    def update(self, n: int = 1) -> None:
        self.n += n
        text = f"{100 * self.n // self.total}%" if self.total else f"{self.n >> 20} MiB"
        if not self.disable and text != self._shown:
            self._shown = text
            print(f"\r{text}", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._shown:
            print(file=sys.stderr)


def download_url_to_file(
    url: str, dst: str | os.PathLike[str], hash_prefix: str | None = None, progress: bool = True
) -> None:
    """Fetch a URL. `dst` changes only if all arrives, and its SHA-256 starts with `hash_prefix`."""
    digest = hashlib.sha256()
    with urlopen(Request(url, headers={"User-Agent": "numbatensor.hub"})) as response:
        length = response.headers.get("Content-Length", "")
        total = int(length) if length.isdecimal() else None
        with (
            destination.opened(os.path.expanduser(dst), durable=True) as file,
            tqdm(total=total, disable=not progress) as bar,
        ):
            while chunk := response.read(READ_DATA_CHUNK):
                file.write(chunk)
                digest.update(chunk)
                bar.update(len(chunk))
            if total is not None and bar.n < total:
                message = f"{url} ended after {bar.n} of {total} bytes; fetch it again"
                raise ContentTooShortError(message, (os.fspath(dst), response.headers))
            if not digest.hexdigest().startswith(hash_prefix or ""):
                raise RuntimeError(
                    f'download_url_to_file(): invalid hash value for {url}: expected "{hash_prefix}'
                    f'...", got "{digest.hexdigest()}"'
                )


def load_state_dict_from_url(
    url: str,
    model_dir: str | os.PathLike[str] | None = None,
    map_location: api.MapLocation | None = None,
    progress: bool = True,
    check_hash: bool = False,
    file_name: str | None = None,
    weights_only: bool = False,
) -> Any:
    """`load` the file at a URL, which is downloaded unless the cache has one of its name.

    With `check_hash`, a download's SHA-256 must start as its name says: `name-<hash>.pth`.
    """
    folder = os.path.join(get_dir(), "checkpoints") if model_dir is None else model_dir
    name = os.path.basename(urlparse(url).path) if file_name is None else file_name
    if not name:
        raise ValueError(f"load_state_dict_from_url(): {url} names no file; give file_name")
    path = os.path.join(folder, name)
    if not os.path.exists(path):
        found = HASH_REGEX.search(name) if check_hash else None
        if check_hash and not (found and found[1]):
            warn(f"load_state_dict_from_url(): {name!r} has no hash in it, so none is checked")
        os.makedirs(folder, exist_ok=True)
        print(f'Downloading: "{url}" to {path}', file=sys.stderr)
        download_url_to_file(url, path, found[1] if found else None, progress)
    if not _is_zipped_file(path):
        return api.load(path, map_location, weights_only=weights_only)
    with zipfile.ZipFile(path) as archive, tempfile.TemporaryFile() as unpacked:
        (member,) = archive.infolist()
        if member.file_size > MAX_INFLATION * os.path.getsize(path):
            raise BadFile(f"{path} unpacks to over {MAX_INFLATION} times its size; unpack it first")
        with archive.open(member) as packed:
            shutil.copyfileobj(packed, unpacked)
        unpacked.seek(0)
        return api.load(unpacked, map_location, weights_only=weights_only)


def _is_zipped_file(path: str) -> bool:
    """Early checkpoints were served as a zip of one file. A zip checkpoint has several members."""
    try:
        with zipfile.ZipFile(path) as archive:
            return [member.is_dir() for member in archive.infolist()] == [False]
    except zipfile.BadZipFile:
        return False


def load(
    repo_or_dir: str | os.PathLike[str],
    model: str,
    *args: Any,
    source: str = "github",
    trust_repo: bool | str = "check",
    force_reload: bool = False,
    verbose: bool = True,
    skip_validation: bool = False,
    **kwargs: Any,
) -> Any:
    """Run a folder's `hubconf.py`, and call its function `model`. It needs `source="local"`."""
    if source.lower() == "github":
        raise NotImplementedError(
            f"hub.load(): numbatensor fetches no code from GitHub; clone {repo_or_dir!r}, and give "
            'its folder with source="local"'
        )
    if source.lower() != "local":
        raise ValueError(f"hub.load(): source must be 'local' or 'github', got {source!r}")
    folder = os.fspath(repo_or_dir)
    sys.path.insert(0, folder)
    try:
        return _entry_point(os.path.join(folder, "hubconf.py"), model)(*args, **kwargs)
    finally:
        sys.path.remove(folder)


def _entry_point(path: str, name: str) -> Any:
    spec: Any = importlib.util.spec_from_file_location("hubconf", path)
    spec.loader.exec_module(hubconf := importlib.util.module_from_spec(spec))
    needed = getattr(hubconf, "dependencies", None) or ()
    if missing := [each for each in needed if importlib.util.find_spec(each) is None]:
        raise RuntimeError(f"hub.load(): {path} needs {', '.join(missing)}; install that first")
    if not callable(function := getattr(hubconf, name, None)):
        raise RuntimeError(f"hub.load(): {path} has no function {name!r}")
    return function


if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
