"""Renders the site's templates into a folder of pages, with their tables and figures as files."""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

import chess
import jinja2
import matplotlib as mpl
from markupsafe import Markup

from chessatlas.files import to_csv
from chessatlas.project import PROJECT
from chessatlas.report import boards, figures, text
from chessatlas.report.parts import Chart, Diagram, File, Finding, Link, Page, Table, csv_file

SOURCE = PROJECT / "site"
FORMATS: dict[str, Callable[[Any], Any]] = {
    "text": lambda cell: cell,
    "sentence": lambda cell: cell,
    "number": text.number,
    "percent": text.percent,
    "score": text.score,
}
CLASSES = {"text": "", "sentence": ' class="prose"'}
ROOT = "@root@"
"""Stands for the way from a page to the site's root."""


class Writer:
    def __init__(self, folder: Path, shared: Mapping[str, object]) -> None:
        """`shared` is for every template."""
        self.folder = folder
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader([SOURCE / "pages", SOURCE / "templates", SOURCE]),
            undefined=jinja2.StrictUndefined,
            autoescape=True,
            finalize=self._shown,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.filters |= {
            "percent": text.percent,
            "number": text.number,
            "score": text.score,
            "counted": text.counted,
            "quoted": lambda words: Markup(quote(words, safe="")),
            "chance": text.chance,
            "sentence": text.sentence,
            "piece_name": boards.piece_name,
            "piece_class": boards.piece_class,
            "square_name": chess.square_name,
        }
        self._templates.globals |= {"draw": boards, "root": Markup(ROOT), **shared}

    def file(self, file: File) -> None:
        path = self.folder / file.path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.content.encode() if isinstance(file.content, str) else file.content)

    def page(self, page: Page) -> None:
        """A template's variable `html` follows the page's Markdown untouched."""
        template = self._templates.get_template(page.template or page.path)
        module = template.make_module(dict(page.values))
        search = {"boost": page.boost} if page.boost else {"exclude": True}
        meta = {"html": str(getattr(module, "html", "")), "search": search}
        head = "".join(f"{key}: {json.dumps(v, ensure_ascii=False)}\n" for key, v in meta.items())
        explorer = f"{ROOT}explorer.html#"
        written = f"---\n{head}---\n{module}\n".replace(boards.EXPLORER, explorer)
        self.file(File(page.path, written.replace(ROOT, "../" * page.path.count("/"))))

    def finding(self, finding: Finding) -> Markup:
        template = self._templates.get_template(f"findings/{finding.template}")
        return Markup(template.render(finding.values))

    def _shown(self, value: Any) -> Any:
        match value:
            case Table():
                return self._table(value)
            case Chart():
                return self._chart(value)
            case Diagram():
                return self._diagram(value)
            case Link():
                return Markup('<a href="{}{}">{}</a>').format(
                    ROOT, value.path, text.inert(value.text)
                )
            case [Link(), *_]:
                return Markup(", ").join(map(self._shown, value))
        return text.inert(value)

    def _table(self, table: Table) -> Markup:
        plain = [list(map(_unlinked, row)) for row in table.rows]
        self.file(csv_file(table.name, to_csv([list(table.columns), *plain])))
        kinds = list(table.columns.values())

        def line(tag: str, cells: Iterable[Any]) -> str:
            classes = (CLASSES.get(kind, ' class="number"') for kind in kinds)
            tagged = zip(classes, map(self._shown, cells), strict=True)
            return "".join(f"<{tag}{name}>{cell}</{tag}>" for name, cell in tagged)

        shown = [[FORMATS[k](c) for k, c in zip(kinds, row, strict=True)] for row in table.rows]
        body = "".join(f"<tr>{line('td', cells)}</tr>" for cells in shown)
        return Markup(
            f'<div class="table"><table><thead><tr>{line("th", table.columns)}</tr></thead>'
            f'<tbody>{body}</tbody></table><a class="note" href="{ROOT}tables/{table.name}.csv" '
            "download>Download as CSV</a></div>"
        )

    def _chart(self, chart: Chart) -> Markup:
        with mpl.rc_context(figures.STYLE):
            drawn = figures.to_svg(chart.draw())
        self.file(File(path := f"figures/{chart.name}.svg", drawn))
        return Markup(
            '<figure class="chart"><div class="scroll"><img src="{0}" alt="{1}"></div>'
            "<figcaption>{1} {2}</figcaption></figure>"
        ).format(ROOT + path, text.inert(chart.caption), self._download(path, "Download as SVG"))

    def _diagram(self, diagram: Diagram) -> Markup:
        path, placement = f"boards/{diagram.name}.svg", diagram.fen.split()[0]
        self.file(File(path, boards.whole_svg(placement, diagram.wrong, diagram.arrows)))
        return Markup(
            '<span class="whole"><a href="{}"><img src="{}" alt="{}"></a>{}</span>'
        ).format(diagram.link, ROOT + path, placement, self._download(path, "SVG"))

    def _download(self, path: str, label: str) -> Markup:
        """From disk a browser saves no linked file, so `download.js` gets it from a script."""
        content = json.dumps((self.folder / path).read_text(encoding="utf-8"))
        self.file(File(f"{path}.js", f"saveSvg({json.dumps(Path(path).name)}, {content});\n"))
        return Markup('<a class="note" href="{}" download>{}</a>').format(ROOT + path, label)


def _unlinked(cell: Any) -> Any:
    match cell:
        case Link():
            return cell.text
        case [Link(), *_]:
            return ", ".join(link.text for link in cell)
        case Markup():
            return cell.striptags()
    return cell
