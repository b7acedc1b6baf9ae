"""The site as one file to send."""

import zipfile
from pathlib import Path

from chessatlas.files import replacing
from chessatlas.progress import say


def write_zip(site: Path, archive: Path) -> None:
    with replacing(archive) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as file:
        for path in sorted(site.parent.rglob("*")):
            if not (name := path.relative_to(site.parent)).parts[0].startswith("."):
                file.write(path, "atlas" / name)
    say(f"The site as one file: {archive.absolute()}")
