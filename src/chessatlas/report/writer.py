"""Renders the site's templates into a folder of pages, with their tables and figures as files."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import chess
import jinja2
import matplotlib as mpl
from markupsafe import Markup

from chessatlas.files import to_csv
from chessatlas.project import PROJECT
from chessatlas.report import boards, figures, play_figures, strength_figures, text

SOURCE = PROJECT / "site"
CHARTS = vars(figures) | vars(strength_figures) | vars(play_figures)
FORMATS: dict[str, Callable[[Any], str]] = {
    "text": lambda cell: cell,
    "number": text.number,
    "percent": text.percent,
    "score": text.score,
}


class Writer:
    def __init__(self, folder: Path, context: dict[str, Any]) -> None:
        self.folder = folder
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader([SOURCE / "pages", SOURCE / "templates"]),
            undefined=jinja2.StrictUndefined,
            autoescape=True,
            finalize=text.inert,
            extensions=["jinja2.ext.do"],
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.filters |= {
            "percent": text.percent,
            "number": text.number,
            "score": text.score,
            "quoted": lambda words: Markup(quote(words, safe="")),
            "mean": text.mean,
            "piece_name": boards.piece_name,
            "piece_class": boards.piece_class,
            "square_name": chess.square_name,
        }
        helpers = {
            "draw": boards,
            "table": self.table,
            "figure": self.figure,
            "svg": self.svg_board,
        }
        self._templates.globals |= context | helpers

    def file(self, path: str, content: str) -> None:
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(content, encoding="utf-8")

    def page(self, path: str, template: str | None = None, **values: Any) -> None:
        """A template's variable `html` follows the page's Markdown untouched. Its `explored` says
        what the explorer shows when a board of the page is opened."""
        values["root"] = Markup("../" * path.count("/"))
        module = self._templates.get_template(template or path).make_module(values)
        html = json.dumps(str(getattr(module, "html", "")), ensure_ascii=False)
        explorer = f"{values['root']}explorer.html#{getattr(module, 'explored', '')}"
        self.file(path, f"---\nhtml: {html}\n---\n{module}\n".replace(boards.EXPLORER, explorer))

    def table(
        self, name: str, columns: dict[str, str], rows: Sequence[Sequence[Any]], root: str = ""
    ) -> Markup:
        """`columns` gives each heading its key in `FORMATS`. The CSV has the numbers in full."""
        plain = [[c.striptags() if isinstance(c, Markup) else c for c in row] for row in rows]
        self.file(f"tables/{name}.csv", to_csv([list(columns), *plain]))

        def line(tag: str, cells: Sequence[Any]) -> str:
            kinds = ("" if kind == "text" else ' class="number"' for kind in columns.values())
            return "".join(
                f"<{tag}{k}>{text.inert(c)}</{tag}>" for k, c in zip(kinds, cells, strict=True)
            )

        shown = [
            [FORMATS[k](c) for k, c in zip(columns.values(), row, strict=True)] for row in rows
        ]
        body = "".join(f"<tr>{line('td', cells)}</tr>" for cells in shown)
        return Markup(
            f'<div class="table"><table><thead><tr>{line("th", list(columns))}</tr></thead>'
            f'<tbody>{body}</tbody></table><a class="note" href="{root}tables/{name}.csv" download>'
            "Download as CSV</a></div>"
        )

    def figure(self, name: str, caption: str, *data: Any, chart: str | None = None) -> Markup:
        """Draws the function called `chart`, or else `name`."""
        with mpl.rc_context(figures.STYLE):
            self.file(f"figures/{name}.svg", figures.to_svg(CHARTS[chart or name](*data)))
        return Markup(
            '<figure class="chart"><div class="scroll"><img src="figures/{0}.svg" alt="{1}"></div>'
            '<figcaption>{1} <a href="figures/{0}.svg" download>Download as SVG</a></figcaption>'
            "</figure>"
        ).format(name, text.inert(caption))

    def svg_board(self, name: str, fen: str, **marks: Any) -> Markup:
        placement = fen.split()[0]
        self.file(f"boards/{name}.svg", boards.whole_svg(placement, **marks))
        return Markup(
            '<span class="whole"><a href="{2}"><img src="boards/{0}.svg" alt="{1}"></a>'
            '<a class="note" href="boards/{0}.svg" download>SVG</a></span>'
        ).format(name, placement, boards.link(fen))
