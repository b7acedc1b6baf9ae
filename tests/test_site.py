"""The built site, as files and in a real browser."""

import csv
import io
import re
from html import unescape
from urllib.parse import parse_qs, unquote, urlsplit

import chess
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from browsers import in_both_browsers, on_disk
from chessatlas.analysis.records import game_positions
from chessatlas.files import read_json, to_csv
from chessatlas.games.positions import Positions, load_positions
from chessatlas.report import boards
from chessatlas.report.results import Results
from chessatlas.report.text import chance, percent
from chessatlas.settings.tree import Settings
from helpers import needs_cairo, read

FEATURE = "models/small/encoder1/3.html"
FAULTS = r"&#\d|\bNone\b|\bnan\b|</\w+>\n|@root@|F1 –|\de\+0|\b1 (are|motifs|errors|games)\b"
PAGES = [
    *("index.html", "data.html", "thesis.html", "training.html", "reconstruction.html"),
    *("error-by-score.html", "next-board.html", "sweeps.html", "activation-maps.html"),
    *("meaning.html", "probes.html", "glossary.html", "piece-homes.html"),
    *("concepts/castled-short.html", "concepts/carlsbad.html", "models/motif/encoder1/0.html"),
    *("deconvolution.html", "completion.html", "models/large/weights.html"),
    *("explorer.html", "map.html", "strength.html", "play.html", "playing-or-copying.html"),
    *("models/theirs/layer-1.html", "models/theirs/layer-1/0.html"),
    *("models/large/encoder3.html", "models/mine/encoder2/0.html", FEATURE),
]


def test_no_link_or_image_is_broken_or_outside(smoke):
    site = smoke / "site"
    pages = list(site.rglob("*.html"))
    assert len(list(site.glob("models/*/encoder*/*.html"))) == 42 + 67 + 17 + 96
    links = {
        (p.parent, unescape(link))
        for p in pages
        for link in re.findall(r'(?:href|src)="(?!data:|#)([^"]*)"', p.read_text())
    }
    for folder, link in links:
        target = (folder / unquote(urlsplit(link).path)).resolve()
        assert not urlsplit(link).netloc, link
        assert target.is_file(), link
        assert target.is_relative_to(site), link
    assert not [page for page in pages if str(smoke.parent) in page.read_text()]


def test_every_kind_of_page_loads_cleanly_and_fits_a_phone(page, base):
    page.set_viewport_size({"width": 375, "height": 700})
    for path in PAGES:
        page.goto(base + path)
        assert page.evaluate("[...document.images].every(i => i.naturalWidth && i.alt)"), path
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path
        assert not re.search(FAULTS, page.inner_text("article")), path


def motif_features(smoke):
    with (smoke / "features" / "motif.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def search(page, words):
    page.get_by_placeholder("Search").fill(words)
    page.get_by_placeholder("Search").press("End")
    return page.locator(".md-search-result__link")


@on_disk
@in_both_browsers
def test_search_finds_a_concept_by_any_of_its_names_and_a_figure_by_its_number(page, base):
    page.goto(base + "index.html")
    for words, path in [
        ("isolated queen's pawn", "isolated-queens-pawn.html"),
        ("Maroczy", "maroczy-bind.html"),
        ("IQP", "isolated-queens-pawn.html"),
        ("Grunfeld", "grunfeld-centre.html"),
        ("isolani", "isolated-queens-pawn.html"),
        ("center", "-centre.html"),
        ("Figure 14", "thesis.html"),
    ]:
        first = search(page, words).first
        expect(first).to_have_attribute("href", re.compile(path), timeout=30_000)
    expect(page.locator(".md-search-result__link").nth(1)).to_contain_text("Figure 14")


def test_search_lists_a_concepts_features_after_it_by_their_score(page, base, smoke):
    named = [row for row in motif_features(smoke) if row["concept_f1"]]
    best = max(named, key=lambda row: float(row["concept_f1"]))
    page.goto(base + "index.html")
    found = search(page, best["concept"].partition(" (")[0])
    expect(found.first).to_have_attribute("href", re.compile("concepts/"), timeout=30_000)
    features = page.locator('.md-search-result__link[href*="models/motif/encoder1/"]')
    expect(features.first).to_contain_text(f"feature {best['feature']}:")


@in_both_browsers
def test_a_gallerys_order_and_filter_are_in_its_address_and_next_follows_them(page, base, smoke):
    rows = motif_features(smoke)
    ranked = sorted(rows, key=lambda row: -float(row["rule_f1"] or 0))
    wanted = [row["feature"] for row in ranked if float(row["rule_f1"] or 0) >= 0.7]
    page.goto(base + "models/motif/encoder1.html")
    page.select_option("[name=sort]", label="rule's F1")
    page.select_option("[name=least]", "0.7")
    page.goto(page.evaluate("location.href"))
    assert page.locator(".card strong").all_text_contents() == [f"Feature {n}" for n in wanted]
    page.locator(".card .title").first.click()
    expect(page.locator("article [rel=prev]")).to_be_hidden()
    page.click("article [rel=next]")
    expect(page.locator("h1")).to_contain_text(re.compile(rf"encoder1, feature {wanted[1]}\b"))
    page.click("article [rel=up]")
    expect(page.locator(".card")).to_have_count(len(wanted))
    concept = next(row["concept"] for row in rows if row["concept_f1"])
    page.select_option("[name=least]", "")
    page.select_option("[name=label]", label=concept)
    expect(page.locator(".card")).to_have_count(sum(row["concept"] == concept for row in rows))


def explorer_links(page):
    found = re.findall(r'href="[./]*explorer.html#([^"]*)"', page.read_text())
    return [{key: text for key, (text,) in parse_qs(unescape(one)).items()} for one in found]


def test_boards_open_their_own_model_and_feature_with_the_true_turn_and_rights(smoke):
    site, real = smoke / "site", set(load_positions(smoke / "data").fens())
    links = explorer_links(site / FEATURE)
    assert {(one["model"], one["layer"], one["feature"]) for one in links} == {
        ("small", "encoder1", "3")
    }
    worst = explorer_links(site / "reconstruction.html")
    assert list(dict.fromkeys(one["model"] for one in worst)) == ["large", "small", "motif", "mine"]
    assert {one["fen"] for one in worst} <= real
    assert {one["fen"].split()[1] for one in worst} == {"w", "b"}
    assert any("K" in one["fen"].split()[2] for one in worst)
    for name in ("index.html", "activation-maps.html", "deconvolution.html"):
        figures = re.findall(
            r'explorer.html#([^"]*)"(?:(?!</figure>).)*<figcaption><a href="models/([^"]*).html"',
            (site / name).read_text(),
        )
        assert figures, name
        for address, path in figures:
            opened, (model, _, feature) = parse_qs(unescape(address)), path.split("/")
            assert (opened["model"], opened["feature"]) == ([model], [feature])
    assert any("moves" in one for one in explorer_links(site / "models/theirs/layer-1/0.html"))


def test_a_caption_gives_the_turn_the_opening_and_a_link(tmp_path):
    tags = '[White "A"]\n[Black "B"]\n[ECO "C00"]\n[Opening "French <b>"]\n'
    games = [
        f'{tags}[Site "https://lichess.org/abc"]\n\n1. e4 e6 2. Ke2 d5 *\n\n',
        '[White "A"]\n[Black "B"]\n[Link "javascript:oops()"]\n\n1. d4 d5 *\n',
    ]
    (tmp_path / "a.pgn").write_text("".join(games))
    results = Results([], Settings())
    results.games = read(tmp_path / "a.pgn")[0]
    french, plain = game_positions(Positions.at(results.games, np.arange(2), np.array([3, 2])))
    assert results.caption(french).striptags() == (
        "A – B, move 2, Black to play. C00 French <b>. Game"
    )
    assert 'href="https://lichess.org/abc"' in results.caption(french)
    assert results.caption(plain) == "A – B, move 2, White to play."
    assert "+b+kq+" in results.link(french)
    assert "moves=e2e4,e7e6,e1e2&" in results.link(french, "any", past=True)
    assert results.game_link(french).endswith("moves=e2e4,e7e6,e1e2,d7d5&amp;ply=3")


@on_disk
@pytest.mark.parametrize(("label", "start"), [("as SVG", "<?xml"), ("as CSV", "\ufeffModel,")])
def test_downloads_are_saved_from_disk_and_leave_the_page_open(page, base, label, start):
    """In Chromium alone, since Firefox does not tell Playwright of a download."""
    page.goto(base + "training.html")
    with page.expect_download() as download:
        page.get_by_text(f"Download {label}").first.click()
    assert download.value.path().read_text().startswith(start)
    assert page.url.endswith("training.html")


@on_disk
def test_weights_are_large_enough_on_a_phone(page, base):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(base + "models/small/weights.html")
    assert page.locator(".weights").first.bounding_box()["width"] / 6 > 45


@needs_cairo
def test_the_printed_atlas_has_a_key_and_page_numbers(smoke):
    pages = PdfReader(smoke / "print" / "atlas.pdf").pages
    key = pages[0].extract_text()
    assert all(words in key for words in ("F1", "not the square", "Capitals", "Untrained"))
    first = int(re.search(r"motif, from page (\d+)", key)[1])
    written = pages[first - 1].extract_text()
    assert written.startswith("motif, encoder1: features 0 to")
    assert written.split()[-1] == str(first)


def test_a_run_without_models_has_no_word_about_autoencoders(player):
    site = player.folder.parents[1] / "site"
    words = r"(?i)autoencoder|thesis\b|completer|motif|decoder|deconvolution|reconstruction"
    pages = list(site.rglob("*.html"))
    assert site / "data.html" in pages
    for page in pages:
        assert not re.findall(words, re.sub(r"<[^>]*>", " ", page.read_text())), page


def test_users_text_stays_text(page, base, hostile_name):
    for path in (FEATURE, "data.html", "reconstruction.html", "next-board.html"):
        page.goto(base + path)
        assert hostile_name in page.inner_text("article"), path
    page.goto(base + "index.html")
    assert "=Round #3 <é> {x}.pgn" in page.inner_text("article")
    for path in ("glossary.html", "concepts/crowded-board.html"):
        page.goto(base + path)
        assert "Thirty <men> | or *more*." in page.inner_text("article"), path
    page.goto(base + "completion.html")
    assert "<i>Mine</i> | *x*" in page.inner_text("article")
    assert "<i>Mine</i> | *x*" in page.inner_text(".md-nav--primary")


def test_pieces_are_drawn_on_the_squares_of_their_fen(page, base):
    page.goto(base + FEATURE)
    for board in page.locator(".excerpt .board:has(b)").all():
        drawn = board.evaluate("""board => {
            const frame = board.getBoundingClientRect(), side = frame.width / 8;
            return [...board.querySelectorAll("i")].map(piece => {
                const box = piece.getBoundingClientRect();
                const rank = Math.round((frame.bottom - box.bottom) / side);
                const name = getComputedStyle(piece).backgroundImage.match(/(..)\\.svg/)[1];
                return [8 * rank + Math.round((box.left - frame.left) / side), name];
            });
        }""")
        pieces = chess.BaseBoard(board.get_attribute("aria-label")).piece_map()
        assert (
            dict(drawn) == {s: "bw"[p.color] + p.symbol().lower() for s, p in pieces.items()} != {}
        )


@on_disk
@in_both_browsers
def test_the_theme_can_be_switched_and_stays_so(page, base):
    page.goto(base + "index.html")
    page.get_by_title("Switch to the dark theme").click()
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
    page.goto(base + FEATURE)
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")


def test_the_dark_theme_follows_the_system(page, base):
    page.emulate_media(color_scheme="dark")
    page.goto(base + "index.html")
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")


def test_tables_download_with_the_numbers_in_full(smoke):
    with (smoke / "site" / "tables" / "overview.csv").open(encoding="utf-8-sig") as file:
        row = next(row for row in csv.DictReader(file) if row["Model"] == "small")
    exact = read_json(smoke / "metrics" / "reconstruction-small.json")["splits"]["test"]["exact"]
    assert (float(row["Exact boards"]), row["Exact, thesis"]) == (exact, "0.956")
    assert percent(exact) in (smoke / "site" / "index.html").read_text()
    assert "'=Round #3" in (smoke / "site" / "tables" / "games.csv").read_text()
    assert to_csv([["-1+1", -1]]).endswith("'-1+1,-1\n")


def test_the_front_page_sets_playing_beside_copying_and_both_beside_their_controls(smoke):
    with (smoke / "site/tables/playing-and-copying.csv").open(encoding="utf-8-sig") as file:
        rows = {row["Network"]: row for row in csv.DictReader(file)}
    assert (rows["pupil"]["It"], rows["small"]["It"]) == ("plays", "copies")
    assert "theirs" not in rows
    assert float(rows["pupil"]["Trained"]) > float(rows["pupil"]["Untrained"])
    assert "Playing or copying?" in (smoke / "site/index.html").read_text()


def test_a_share_short_of_everything_never_reads_as_all():
    shares = [1, 0.999996, 0.9996, 0.986, 0.0004, 0]
    assert list(map(percent, shares)) == ["100%", "99.9996%", "99.96%", "98.6%", "0.04%", "0%"]
    assert list(map(chance, [0.9999, 0.0312, 3e-6])) == ["100%", "3.1%", "0.0003%"]


@needs_cairo
def test_a_downloaded_board_marks_its_wrong_square_in_red():
    import cairosvg

    svg = boards.whole_svg("8/8/8/8/8/8/8/8", wrong=[chess.B7])
    pixels = np.array(Image.open(io.BytesIO(cairosvg.svg2png(svg.encode(), output_width=80))), int)
    redness = (pixels[..., 0] - pixels[..., 1])[5::10, 5::10]
    assert np.unravel_index(redness.argmax(), (8, 8)) == (1, 1)
