"""Finding the user's game files, and knowing each by its content."""

import glob
import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from chessatlas.errors import UserError
from chessatlas.files import read_json, write_json
from chessatlas.progress import say

GAME_FILE = re.compile(r"[^.].*(\.(pgn|epd|fen)(\.(gz|bz2|xz|zst))?|\.zip)", re.I)


def find_files(places: Iterable[str]) -> list[Path]:
    """The files that some paths, folders and globs name, each once."""
    files: list[Path] = []
    for place in places:
        matches = [Path(place)] if Path(place).exists() else _match(Path(place))
        if not matches:
            raise UserError(f"{place}: no such file.")
        for match in matches:
            inside = (p for p in match.rglob("*") if GAME_FILE.fullmatch(p.name) and p.is_file())
            found = sorted(inside) if match.is_dir() else [match]
            if not found:
                raise UserError(f"{match}: the folder holds no PGN, EPD or FEN file.")
            files += found
    return list(dict.fromkeys(files))


def _match(pattern: Path) -> list[Path]:
    # The folders that exist are taken as they are, even with brackets in their names.
    root = next(parent for parent in pattern.parents if parent.is_dir())
    names = glob.glob(str(pattern.relative_to(root)), root_dir=root, recursive=True)
    return [root / name for name in sorted(names)]


def identify(files: list[Path], memo: Path) -> dict[str, Path]:
    """Each file under a digest of its name and content. Unchanged files are not read again."""
    known, digests = read_json(memo) if memo.exists() else {}, {}
    for path in files:
        try:
            status = path.stat()
            stamp = f"{path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            digests[stamp] = known.get(stamp) or _digest(path)
        except OSError as error:
            raise UserError(f"{path}: the file cannot be read ({error.strerror}).") from None
    if digests != known:
        write_json(memo, digests)
    return dict(zip(digests.values(), files, strict=True))


def _digest(path: Path) -> str:
    if path.stat().st_size > 2e9:
        say(f"Taking the checksum of {path.name}, which happens only once.")
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(bytes(Path(path.name)))
    return digest.hexdigest()[:16]
