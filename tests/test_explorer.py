"""The explorer and the map, in a real browser."""

import re
from urllib.parse import parse_qs, urlsplit

import chess
import numpy as np
import pytest
from playwright.sync_api import expect

import chessatlas
from chessatlas.board.planes import from_planes, to_placement
from chessatlas.files import read_json

FEN = "r1bq1rk1/pp2ppbp/2np1np1/8/3NP3/2N1BP2/PPPQ2PP/R3KB1R w KQ - 3 9"
on_disk = pytest.mark.parametrize("base", ["file"], indirect=True)


def explore(page, base, address):
    page.goto("about:blank")
    page.goto(f"{base}explorer.html#{address}")
    expect(page.locator("#explorer")).to_have_attribute("aria-busy", "false")


def address(page):
    return {key: values[0] for key, values in parse_qs(urlsplit(page.url).fragment).items()}


def centre(page, square):
    box, (rank, file) = (
        page.locator("cg-board").bounding_box(),
        divmod(chess.parse_square(square), 8),
    )
    return box["x"] + box["width"] * (file + 0.5) / 8, box["y"] + box["height"] * (7.5 - rank) / 8


def drag(page, origin, end):
    page.mouse.move(*centre(page, origin))
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.wait_for_timeout(50)
    page.mouse.up()


@on_disk
@pytest.mark.parametrize("name", ["large", "mine", "motif"])
def test_activations_equal_those_of_keras(page, base, smoke, name):
    model = chessatlas.load(smoke / "models" / name)
    explore(page, base, f"fen={FEN}&model={name}")
    found = page.evaluate("Object.entries(explorer.outputs()).map(([name, x]) => [name, [...x]])")
    expected = {layer: model.activations([FEN], layer) for layer in model.layers}
    for layer, values in (expected | {"probabilities": model.reconstruct([FEN])}).items():
        np.testing.assert_allclose(dict(found)[layer], values.ravel(), atol=1e-3)
    peaks = np.sort(expected[model.layers[-1]].max((0, 1, 2)))[::-1][:12]
    shown = page.locator("#hardest td.number").all_text_contents()
    np.testing.assert_allclose(list(map(float, shown)), peaks, atol=2e-3)


@on_disk
def test_silencing_shows_what_the_decoder_makes_of_the_rest(page, base, smoke):
    model = chessatlas.load(smoke / "models" / "small")
    explore(page, base, f"fen={FEN}&model=small")
    for row in range(12):
        page.locator("#hardest [name=silent]").nth(row).check()
    code = model.activations([FEN], "encoder2")
    code[..., list(map(int, address(page)["silenced"].split(",")))] = 0
    expected = to_placement(from_planes(model.decode(code, "encoder2"))[0])
    assert expected != to_placement(from_planes(model.reconstruct([FEN]))[0])
    page.reload()
    expect(page.locator("#rebuilt .board")).to_have_attribute("aria-label", expected)
    expect(page.locator("[name=verdict]")).to_contain_text("Silencing loses")


@on_disk
def test_pieces_are_moved_added_and_removed(page, base):
    explore(page, base, f"fen={FEN}&model=small")
    board, box = chess.Board(FEN), page.locator("#position")
    page.locator("#board").scroll_into_view_if_needed()
    drag(page, "e1", centre(page, "c1"))
    board.push_san("O-O-O")
    expect(box).to_have_value(board.fen())

    def is_shown():
        expect(box).to_have_value(re.compile(f"^{board.board_fen()} "))

    drag(page, "a2", centre(page, "a6"))
    board.set_piece_at(chess.A6, board.remove_piece_at(chess.A2))
    is_shown()
    drag(page, "h2", (centre(page, "h2")[0] + 150, centre(page, "h2")[1]))
    board.remove_piece_at(chess.H2)
    is_shown()
    for tool, square, piece in (("Add a black queen", "h3", "q"), ("Remove pieces", "g8", None)):
        page.get_by_title(tool).click()
        page.mouse.click(*centre(page, square))
        board.set_piece_at(chess.parse_square(square), piece and chess.Piece.from_symbol(piece))
        is_shown()
    assert address(page)["fen"].startswith(board.board_fen())


@on_disk
def test_a_game_is_stepped_through_and_bad_text_gets_a_message(page, base):
    explore(page, base, "")
    page.fill(
        "#position",
        '[Event "A \\"b\\""]\n\n1.e4 {[%clk 0:03:00]} 1... c5 (1... e5) 2. Nf3!? $1 d6 ½-½',
    )
    for _ in range(3):
        page.get_by_label("Next move").click()
    page.reload()
    expect(page.locator("[name=move]")).to_have_text("2. Nf3")
    kept = "rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2"
    for text, words in [
        (FEN.replace("/8/", "/7/"), "rank 5 has 7 squares"),
        (FEN.replace("/8/", "/"), "7 ranks"),
        ("<img/src=x>", "“<” is no piece"),
        ("1. e4 e5 2. Ke3", "Ke3 is not legal"),
        ("hello", "neither a FEN nor a game"),
    ]:
        page.fill("#position", text)
        expect(page.locator("#fault")).to_contain_text(words)
        assert address(page)["fen"] == kept


@pytest.mark.parametrize(
    ("path", "board"),
    [("encoder1/3.html", ".excerpt .board"), ("encoder1.html", "[data-index='3'] .board + .board")],
)
def test_a_board_opens_in_the_explorer_with_its_feature(page, base, smoke, path, board):
    layer = read_json(smoke / "metrics" / "features-small.json")["layers"][0]
    placement = layer["features"][3]["excerpts"][0]["board"]
    page.goto(f"{base}models/small/{path}")
    page.locator(board).first.click()
    expect(page.locator("#heat .board")).to_have_attribute("aria-label", placement)
    page.click("#about a")
    expect(page.locator("h1")).to_contain_text("small, layer 1, feature 3")


@on_disk
def test_pointing_at_the_map_shows_the_board(page, base, smoke):
    point = read_json(smoke / "metrics" / "map.json")["points"][7]
    page.goto(base + "map.html")
    page.locator("#dots circle").nth(7).hover(force=True)
    expect(page.locator("#pointed .board")).to_have_attribute("aria-label", point["board"])
    page.select_option("[name=colour]", "phase")
    assert page.locator("#legend li").all_text_contents() == ["opening", "middlegame", "endgame"]


@on_disk
def test_a_tournament_game_opens_in_the_explorer(page, base):
    page.goto(base + "play.html")
    page.get_by_text("Games to step through").click()
    page.locator("details[open] li a").first.click()
    page.get_by_label("Next move").click()
    expect(page.locator("[name=move]")).to_contain_text("1. ")
