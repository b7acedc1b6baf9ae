"""Builds the site from a run's results, and puts it in the place of the last one."""

import os
import shutil
from pathlib import Path
from typing import Any

import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config

from chessatlas.pipeline.folder import STATE
from chessatlas.progress import say
from chessatlas.project import PROJECT
from chessatlas.report import boards
from chessatlas.report.publishing import publish
from chessatlas.report.results import gather
from chessatlas.report.scripts import scripts
from chessatlas.report.writer import SOURCE, Writer

WORKSHOP = Path("cache/site")
SITE = Path("site")
WRITTEN = STATE / "site-files.json"

NEED_A_DECODER = (
    "training.md",
    "reconstruction.md",
    "error-by-score.md",
    "deconvolution.md",
    "completion.md",
)

Navigation = list[dict[str, Any]]


def build_site(
    results: list[Path],
    settings: dict[str, Any],
    networks: list[str],
    files: dict[str, str],
    variants: list[str],
) -> None:
    context = gather(results, settings, networks, files, variants)
    shutil.rmtree(WORKSHOP, ignore_errors=True)
    writer = Writer(WORKSHOP / "pages", context)
    shutil.copytree(SOURCE / "assets", writer.folder / "assets", copy_function=shutil.copyfile)
    for name, content in boards.assets().items():
        writer.file(f"assets/{name}", content)
    for table in (path for path in results if path.suffix == ".csv"):
        writer.file(f"tables/features-{table.name}", table.read_text())
    for games in (path for path in results if path.suffix == ".pgn"):
        writer.file(f"tables/{games.name}", games.read_text())
    for name, script in scripts(context).items():
        writer.file(f"assets/data/{name}.js", script)

    _run_mkdocs(_write_pages(writer, context), writer.folder, WORKSHOP / "built")
    publish(WORKSHOP / "built", SITE, WRITTEN)
    shutil.rmtree(WORKSHOP)
    say(f"The atlas is ready: {(SITE / 'index.html').absolute()}")


def _write_pages(writer: Writer, context: dict[str, Any]) -> Navigation:
    def pages(titles: dict[str, str]) -> Navigation:
        for title, path in titles.items():
            is_empty = path in NEED_A_DECODER and not context["models"]
            writer.page(path, "no-decoder.md" if is_empty else None, title=title)
        return [{title: path} for title, path in titles.items()]

    results = {
        "Training": "training.md",
        "Reconstruction": "reconstruction.md",
        "Error by score": "error-by-score.md",
        "Next board": "next-board.md",
    }
    chapters = {
        "sweeps": {"Sweeps": "sweeps.md"},
        "strength": {"Strength and style": "strength.md"},
        "play": {"A network that plays": "play.md", "Playing or copying": "playing-or-copying.md"},
    }
    for chapter, titles in chapters.items():
        results |= titles if context[chapter] else {}
    techniques = {
        "Activation maps": "activation-maps.md",
        "Deconvolution": "deconvolution.md",
        "Completion": "completion.md",
        "Where pieces belong": "piece-homes.md",
    }
    meaning = {"Labels and motifs": "meaning.md", "Probes": "probes.md", "Glossary": "glossary.md"}
    for concept in context["concepts"]:
        writer.page(f"concepts/{concept['page']}.md", "concept.md", concept=concept)
    galleries = [{model: _write_model(writer, model, context)} for model in context["networks"]]
    return [
        *pages({"Overview": "index.md", "Data": "data.md", "Index to the thesis": "thesis.md"}),
        {"Explore": pages({"Your position": "explorer.md", "Map of positions": "map.md"})},
        {"Features": galleries},
        {"Meaning": pages(meaning)},
        {"Results": pages(results)},
        {"Techniques": pages(techniques)},
    ]


def _write_model(writer: Writer, model: str, context: dict[str, Any]) -> Navigation:
    navigation: Navigation = []
    if model in context["models"]:
        navigation.append({"First-layer weights": f"models/{model}/weights.md"})
        writer.page(f"models/{model}/weights.md", "weights.md", model=model)
    for layer in context["features"][model]["layers"]:
        writer.page(f"{layer['path']}.md", "gallery.md", layer=layer)
        navigation.append({f"Layer {layer['depth']}": f"{layer['path']}.md"})
        for index, feature in enumerate(layer["features"]):
            writer.page(f"{layer['path']}/{index}.md", "feature.md", layer=layer, feature=feature)
    return navigation


def _run_mkdocs(navigation: Navigation, pages: Path, built: Path) -> None:
    config = {
        "INHERIT": str(PROJECT / "mkdocs.yml"),
        "docs_dir": str(pages.absolute()),
        "site_dir": str(built.absolute()),
        "theme": {"custom_dir": str(SOURCE / "overrides")},
        "nav": navigation,
    }
    (WORKSHOP / "mkdocs.yml").write_text(yaml.safe_dump(config, sort_keys=False))
    os.environ["NO_MKDOCS_2_WARNING"] = "1"
    build(load_config(str(WORKSHOP / "mkdocs.yml"), strict=True))
    shutil.rmtree(built / "assets" / "javascripts" / "lunr")  # Search in other languages.
    for unused in (*built.rglob("*.map"), *built.glob("sitemap.*"), *built.glob("404.html")):
        unused.unlink()
