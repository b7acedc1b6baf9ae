"""The `print` chapter: an atlas of cards as PDF, and the site's board figures as PNG and PDF."""

from pathlib import Path

import cairosvg
from pypdf import PdfReader, PdfWriter

from chessatlas.files import replacing
from chessatlas.progress import Progress, say
from chessatlas.report import cards
from chessatlas.report.key import KEY, MODEL_KEY
from chessatlas.report.layers import model_layers
from chessatlas.report.paper import to_pdf
from chessatlas.report.results import Results
from chessatlas.settings.tree import Settings

PNG_PIXELS = 1200


def save_pdf(book: PdfWriter, path: Path) -> None:
    with replacing(path) as scratch:
        book.write(scratch)


def write_cards(model: str, results: list[Path], booklet: Path) -> None:
    book, layers = PdfWriter(), model_layers(Results(results, Settings()))
    progress = Progress(f"Printing {model}", sum(len(layer.features) for layer in layers))
    for layer in layers:
        for number, page in enumerate(cards.pages(layer)):
            book.append(to_pdf(page), None if number else layer.title)
            progress.update(cards.CARDS)
    save_pdf(book, booklet)


def write_print(
    booklets: list[Path], has_models: bool, site: Path, atlas: Path, folder: Path
) -> None:
    readers, first = list(map(PdfReader, booklets)), 2
    contents = []
    for booklet, reader in zip(booklets, readers, strict=True):
        contents.append((booklet.stem, first))
        first += len(reader.pages)
    book = PdfWriter()
    book.append(to_pdf(cards.title_page(KEY | MODEL_KEY if has_models else KEY, contents)), "Key")
    for reader in readers:
        book.append(reader)
    for number, page in enumerate(book.pages, 1):
        page.merge_page(to_pdf(cards.page_number(number)).pages[0])
        page.compress_content_streams()
    save_pdf(book, atlas)
    folder.mkdir(parents=True, exist_ok=True)
    for figure in sorted(site.parent.glob("boards/*.svg")):
        svg = figure.read_bytes()
        (folder / f"{figure.stem}.png").write_bytes(cairosvg.svg2png(svg, output_width=PNG_PIXELS))
        (folder / f"{figure.stem}.pdf").write_bytes(cairosvg.svg2pdf(svg))
    say(f"The atlas to print is ready: {atlas.absolute()}")
