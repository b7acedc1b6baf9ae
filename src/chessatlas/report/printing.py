"""The `print` chapter: an atlas of cards as PDF, and the site's board figures as PNG and PDF."""

import io
from pathlib import Path

import cairosvg
from pypdf import PdfWriter

from chessatlas.files import read_json, replacing
from chessatlas.progress import Progress, say
from chessatlas.report import cards
from chessatlas.report.meaning import layers

PNG_PIXELS = 1200


def _save(book: PdfWriter, path: Path) -> None:
    with replacing(path) as scratch:
        book.write(scratch)


def write_cards(
    model: str, features: Path, meaning: Path, deconvolution: list[Path], booklet: Path
) -> None:
    book, decoded = PdfWriter(), read_json(deconvolution[0]) if deconvolution else {}
    described = layers({model: read_json(features)}, {model: read_json(meaning)})
    progress = Progress(f"Printing {model}", sum(len(layer["features"]) for layer in described))
    for layer in described:
        drawn = decoded[layer["name"]]["boards"] if decoded else None
        for number, page in enumerate(cards.pages(layer, drawn)):
            bookmark = None if number else layer["title"]
            book.append(io.BytesIO(cairosvg.svg2pdf(page.encode())), bookmark)
            progress.update(cards.CARDS)
    _save(book, booklet)


def write_print(booklets: list[Path], site: Path, atlas: Path, folder: Path) -> None:
    book = PdfWriter()
    for booklet in booklets:
        book.append(booklet)
    _save(book, atlas)
    folder.mkdir(parents=True, exist_ok=True)
    for figure in sorted(site.parent.glob("boards/*.svg")):
        svg = figure.read_bytes()
        (folder / f"{figure.stem}.png").write_bytes(cairosvg.svg2png(svg, output_width=PNG_PIXELS))
        (folder / f"{figure.stem}.pdf").write_bytes(cairosvg.svg2pdf(svg))
    say(f"The atlas to print is ready: {atlas.absolute()}")
