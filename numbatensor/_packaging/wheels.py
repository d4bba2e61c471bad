"""Write a wheel."""

import base64
import hashlib
import os
import zipfile
from pathlib import Path


def write(folder: Path, name: str, version: str, tag: str, files: dict[str, bytes]) -> Path:
    """The files include the distribution's METADATA. The wheel appears whole or not at all."""
    info, is_pure = f"{name}-{version}.dist-info", str(tag.endswith("-any")).lower()
    about = f"Wheel-Version: 1.0\nGenerator: numbatensor\nRoot-Is-Purelib: {is_pure}\nTag: {tag}\n"
    files = {**files, f"{info}/WHEEL": about.encode()}
    record = [f"{path},sha256={_digest(data)},{len(data)}\n" for path, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    folder.mkdir(parents=True, exist_ok=True)
    wheel = folder / f"{name}-{version}-{tag}.whl"
    partial = wheel.with_suffix(f".{os.getpid()}.tmp")
    try:
        with zipfile.ZipFile(partial, "w") as archive:
            for path, data in files.items():
                member = zipfile.ZipInfo(path)
                member.external_attr = 0o100644 << 16  # a file that every user may read
                archive.writestr(member, data, zipfile.ZIP_DEFLATED)
        return partial.replace(wheel)
    finally:
        partial.unlink(missing_ok=True)


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
