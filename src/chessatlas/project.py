"""Where the files that are not Python live: beside `src` in a checkout, or inside the wheel."""

from pathlib import Path

PACKAGE = Path(__file__).parent
PROJECT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
SAMPLE = PACKAGE / "sample" / "gnuchess-masters.pgn.xz"
