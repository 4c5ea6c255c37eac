"""The card table in a real browser, used as a player would."""

import json
import re
from itertools import count, pairwise
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from solitaire_agents import hint
from solitaire_env import GAMES, Catalogue, Game
from solitaire_env.core.cards import DECK, card_name
from solitaire_env.records import read_game, to_record
from solitaire_experiments.web.load import running_server

DESKTOP = {"width": 1440, "height": 900}
PHONE = {"width": 390, "height": 844, "has_touch": True, "is_mobile": True}

MIDGAME = """game: klondike-turn3
stock: 2C 3C 4C 5C 6C 7C 8C 9C TC JC QC KC 3D 4D 5D 6D 7D 8D 9D TD JD QD
foundations: AC 2D 4H 3S
t1: KD | 9H 8S
t2: KH QH | TS
t3: JH | 4S
t4: 5H
t5: KS QS JS 9S | 7H
t6: TH 8H 6H 6S | 5S
t7: 7S"""

NEARLY_WON = "game: klondike-turn1; waste: KC; foundations: QC KD JH KS; t1: QH | KH"


def long_nationale():
    cards = [card_name(card) for card in [*range(4, DECK), *range(DECK - 4)]]
    cards = cards[::5] + cards[1::5] + cards[2::5] + cards[3::5] + cards[4::5]
    columns = [cards[41 + 5 * n : 46 + 5 * n] for n in range(11)]
    columns.insert(4, cards[:41])
    piles = [f"t{n}: {' '.join(column)}" for n, column in enumerate(columns, start=1)]
    return "; ".join(["game: nationale", "aces: AC AD AH AS", "kings: KC KD KH KS", *piles])


class Table:
    """The page, and the game that it should be showing."""

    def __init__(self, page, url, **link):
        self.page = page
        page.goto(f"{url}#{urlencode(link)}")
        self.settle()

    def settle(self):
        expect(self.page.locator("#table")).to_have_attribute("aria-busy", "false")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def open_tab(self, title):
        self.page.get_by_role("tab", name=title).click()
        self.settle()

    def card(self, name):
        return self.page.locator(f'.card[data-card="{name}"]')

    def corner(self, locator):
        box = locator.bounding_box()
        return box["x"] + 12, box["y"] + 8

    def tap(self, locator):
        self.page.mouse.click(*self.corner(locator))
        self.settle()

    def drag(self, name, target):
        mouse = self.page.mouse
        mouse.move(*self.corner(self.card(name)))
        mouse.down()
        mouse.move(*self.corner(target), steps=2)
        mouse.up()
        self.settle()

    def pile(self, label):
        return self.page.get_by_role("button", name=re.compile(f"^{label}:"))

    def paste(self, text):
        self.press("New game")
        self.page.get_by_label("Position or record").fill(text)
        self.press("Play position")

    def assert_shows(self, game):
        self.settle()
        drawn = self.page.locator(".card").evaluate_all(
            "cards => cards.map(({dataset}) => [+dataset.pile, +dataset.index, dataset.card])"
        )
        assert sorted(drawn) == [
            [number, index, "" if index < pile.face_down else card_name(card)]
            for number, pile in enumerate(game.variant.piles(game.state()))
            for index, card in enumerate(pile.cards)
        ]
        expect(self.page.locator("#move-count")).to_have_text(str(len(game.moves)))


def after(start, *moves):
    game = Game.from_text(start) if isinstance(start, str) else start.copy()
    game.play_all(moves)
    return game


@pytest.fixture
def midgame(new_page, url):
    return Table(new_page(), url, game="klondike-turn3", position=MIDGAME)


def deal_that_hints_win(name):
    for number in count():
        game = Game.deal(name, number)
        while not game.won and (plan := hint(game).plan):
            game.play_all(plan)
        if game.won:
            return number


@pytest.mark.parametrize("name", GAMES)
def test_following_hints_wins_a_game(new_page, url, name):
    table = Table(new_page(), url, game=name, deal=deal_that_hints_win(name))
    page = table.page
    page.get_by_label("Speed").fill("6")
    for _ in range(3):
        table.press("Hint")
        expect(page.locator("#advice-reason")).not_to_be_empty()
        expect(page.locator("#advice-source")).to_contain_text(
            re.compile("policy|heuristic|solver")
        )
        expect(page.locator(".hinted").first).to_be_visible()
        table.press("Play move")
    page.get_by_role("button", name="Watch", exact=True).click()
    expect(page.locator("#win-dialog")).to_be_visible(timeout=300_000)
    expect(page.locator(".card:not(.foundation)")).to_have_count(0)


def test_the_panel_ranks_the_moves_and_plays_the_chosen_one(midgame):
    advice, page = hint(after(MIDGAME)), midgame.page
    midgame.press("Hint")
    expect(page.locator("#advice-reason")).to_have_text(str(advice.reason))
    expect(page.locator("#advice-chance")).to_contain_text(re.compile(r"\d% to win"))
    options = page.locator("#options button")
    expect(options).to_have_count(len(advice.options))
    options.last.click()
    midgame.press("Play move")
    midgame.assert_shows(after(MIDGAME, advice.options[-1].move))


def test_dragging_a_run_a_part_of_it_and_a_card_back_from_its_foundation(midgame):
    midgame.drag("9H", midgame.card("TS"))
    midgame.drag("7H", midgame.card("8S"))
    midgame.drag("4H", midgame.card("5S"))
    moves = ["9H:t1-t2", "7H:t5-t2", "4H:f-t6"]
    midgame.assert_shows(after(MIDGAME, *moves))
    midgame.drag("4S", midgame.card("AC"))  # Any foundation stands for the card's own.
    midgame.assert_shows(after(MIDGAME, *moves, "4S:t3-f"))


def test_an_illegal_drop_goes_back_and_names_the_rule(midgame):
    home = midgame.card("7H").bounding_box()
    midgame.drag("7H", midgame.card("TS"))
    expect(midgame.page.locator("#toast")).to_contain_text(
        "The 7 of hearts is not one rank below the 10 of spades"
    )
    midgame.assert_shows(after(MIDGAME))
    assert midgame.card("7H").bounding_box() == home


def test_tapping_drawing_and_undoing(midgame):
    midgame.tap(midgame.card("7H"))
    midgame.tap(midgame.card("7S"))  # It has nowhere to go.
    midgame.tap(midgame.pile("Stock"))
    game = after(MIDGAME, "7H:t5-t1", "draw")
    midgame.assert_shows(game)
    lefts = [midgame.card(name).bounding_box()["x"] for name in ("2C", "3C", "4C")]
    assert all(right - left > 30 for left, right in pairwise(lefts))
    for _ in range(8):  # The last of these turns the waste over.
        midgame.page.mouse.click(*midgame.corner(midgame.pile("Stock")))
    midgame.assert_shows(after(game, *["draw"] * 8))
    for _ in range(10):
        midgame.page.keyboard.press("Control+z")
    midgame.assert_shows(after(MIDGAME))
    expect(midgame.page.get_by_role("button", name="Undo")).to_be_disabled()


def test_a_tap_chooses_among_several_places(midgame):
    midgame.tap(midgame.card("4S"))
    moves = midgame.page.evaluate(
        "JSON.parse(localStorage['solitaire.v1.table.klondike-turn3']).moves"
    )
    assert moves in (["4S:t3-f"], ["4S:t3-t4"])


def test_touch_taps_and_drags(new_page, url):
    table = Table(new_page(**PHONE), url, game="klondike-turn3", position=MIDGAME)
    table.page.touchscreen.tap(*table.corner(table.card("7H")))
    table.settle()
    finger = table.page.context.new_cdp_session(table.page)
    for kind, card in ("touchStart", "9H"), ("touchMove", "TS"), ("touchEnd", None):
        points = [dict(zip("xy", table.corner(table.card(card)), strict=True))] if card else []
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(table.page.locator("#move-count")).to_have_text("2")
    table.assert_shows(after(MIDGAME, "7H:t5-t1", "9H:t1-t2"))


def test_the_keyboard_plays_and_piles_have_labels(midgame):
    keys = midgame.page.keyboard
    midgame.pile("Stock").focus()
    for key in "Enter", "ArrowDown", "ArrowUp", "Space", "ArrowRight", "Space":
        keys.press(key)
        midgame.settle()
    midgame.assert_shows(after(MIDGAME, "draw", "9H:t1-t2"))
    expect(midgame.pile("Column 2")).to_have_accessible_name(
        "Column 2: 2 cards face down, 10 of spades, 9 of hearts, 8 of spades"
    )
    expect(midgame.page.locator("#announcer")).to_have_text(
        "9 of hearts from column 1 to column 2. Column 1: king of diamonds"
    )


def test_the_finish_is_automatic_and_one_undo_takes_it_back(new_page, url):
    table = Table(new_page(), url, game="klondike-turn1", position=NEARLY_WON)
    table.tap(table.card("KH"))
    expect(table.page.locator("#win-summary")).to_contain_text("4 moves")
    table.page.keyboard.press("Escape")
    table.press("Undo")
    expect(table.page.locator("#move-count")).to_have_text("1")
    expect(table.page.get_by_role("button", name="Finish")).to_be_visible()


def test_a_game_pauses_in_its_tab_and_survives_a_reload(new_page, url):
    page = new_page()
    page.clock.install()
    table = Table(page, url, game="klondike-turn3", deal=7)
    table.tap(table.pile("Stock"))
    page.clock.fast_forward("10:00")
    table.open_tab("Nationale")
    expect(page.locator(".card")).to_have_count(104)
    page.clock.fast_forward("30:00")
    table.open_tab("Klondike Turn 3")
    for _ in range(2):
        table.assert_shows(after(Game.deal("klondike-turn3", 7), "draw"))
        expect(page.locator("#clock")).to_have_text(re.compile(r"^1\d:\d\d$"))
        page.reload()


def test_a_game_survives_a_restart_of_the_server(new_page):
    with running_server() as (url, _):
        table = Table(new_page(), url, game="klondike-turn1", deal=7)
        table.tap(table.pile("Stock"))
    table.tap(table.pile("Stock"))
    expect(table.page.locator("#toast")).to_contain_text("The server does not answer")
    with running_server(port=urlsplit(url).port):
        table.page.reload()
        table.assert_shows(after(Game.deal("klondike-turn1", 7), "draw"))


def test_a_link_deals_the_same_cards_and_nothing_comes_from_elsewhere(new_page, url):
    table = Table(new_page(), url)
    table.press("New game")
    table.page.get_by_label("Deal number").fill("42")
    table.press("Deal")
    table.press("Share")
    expect(table.page.get_by_label("Link to this deal")).to_be_visible()
    other, asked = new_page(), []
    other.on("request", lambda request: asked.append(request.url))
    link = urlsplit(table.page.get_by_label("Link to this deal").input_value())
    other.goto(link.geturl())
    table.page = other
    table.assert_shows(Game.deal(GAMES[0], 42))
    assert all(address.startswith(url) for address in asked)


def test_a_deal_by_difficulty_has_that_difficulty(new_page, url):
    table = Table(new_page(), url)
    table.press("New game")
    table.press("Hard")
    number = re.fullmatch(r"Deal (\d+) · hard", table.page.locator("#deal-name").inner_text())[1]
    assert int(number) in Catalogue.load(GAMES[0]).winnable("test", "hard")


def test_records_are_saved_and_opened(midgame, tmp_path):
    midgame.tap(midgame.card("7H"))
    midgame.press("Share")
    with midgame.page.expect_download() as saving:
        midgame.press("Save record")
    saved = saving.value.path().read_text()
    assert read_game(saved).to_text() == after(MIDGAME, "7H:t5-t1").to_text()
    midgame.page.keyboard.press("Escape")

    other = after(Game.deal("klondike-turn1", 3), "draw", "draw")
    path = tmp_path / "games.jsonl"
    path.write_text(f"{saved}{json.dumps(to_record(other))}\r\n", encoding="utf-16")
    midgame.press("New game")
    midgame.page.locator("#file").set_input_files(path)
    midgame.page.get_by_label("Which of the 2 games?").fill("2")
    midgame.press("Open")
    midgame.assert_shows(other)
    midgame.press("Undo")
    other.undo()
    midgame.assert_shows(other)


def test_pasted_text_stays_text(midgame):
    midgame.paste("game: nationale\n<img src=x onerror=alert(1)>")
    expect(midgame.page.locator("#new-error")).to_contain_text("line 2: '<img src=x")
    expect(midgame.page.locator("img")).to_have_count(0)
    midgame.assert_shows(after(MIDGAME))


def test_an_agent_steps_plays_and_gives_way(new_page, url):
    table = Table(new_page(), url, game="klondike-turn1", deal=1)
    page, moves = table.page, table.page.locator("#move-count")
    page.get_by_label("Player").select_option("heuristic")
    table.press("Step")
    expect(moves).to_have_text("1")
    table.press("Watch")
    expect(moves).not_to_have_text("1")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    table.tap(table.pile("Stock"))
    expect(page.get_by_role("button", name="Watch", exact=True)).to_be_visible()


def test_the_solver_answers_and_says_that_it_peeks(new_page, url):
    table = Table(new_page(), url, game="klondike-turn1", position=NEARLY_WON)
    expect(table.page.get_by_text("The solver looks at the hidden cards.")).to_be_visible()
    table.press("Can this still be won?")
    expect(table.page.locator("#verdict")).to_contain_text("Yes")
    table.page.get_by_label("Speed").fill("6")
    table.press("Watch the solution")
    expect(table.page.get_by_role("heading", name="You won!")).to_be_visible()


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_every_card_of_a_very_long_column_is_readable(new_page, url, screen):
    page = Table(new_page(**screen), url, game="nationale", position=long_nationale()).page
    cards = page.locator(".card.column").evaluate_all(
        """cards => cards.map((card) => {
            const {top, left, right} = card.getBoundingClientRect();
            const suit = card.querySelector("use").getBoundingClientRect();
            const rank = card.querySelector("text");
            const scale = rank.getScreenCTM().a;
            const end = Math.max(suit.bottom, top + rank.y.baseVal[0].value * scale);
            return {pile: card.dataset.pile, top, left, right, end,
                    font: rank.getAttribute("font-size") * scale};
        })"""
    )
    assert len(cards) == 96
    assert all(card["font"] >= 15 for card in cards)
    assert all(0 <= card["left"] < card["right"] <= page.viewport_size["width"] for card in cards)
    assert all(a["end"] < b["top"] for a, b in pairwise(cards) if a["pile"] == b["pile"])
    for selector in "html", "#felt":
        assert page.locator(selector).evaluate("box => box.scrollWidth <= box.clientWidth")
