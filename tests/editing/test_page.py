"""The page in Chromium, against a real server."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import dcrfae
from tests.editing.support import GOLD, running, write_text

pytestmark = pytest.mark.slow

ODD = ["<img/src=x/onerror=alert(1)>", "<b>bold</b>", "&amp;"]
HEBREW = "הילד אכל תפוח גדול"


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    GOLD[:10].write(folder / "t.conllu")
    text = write_text(folder / "text.txt", GOLD[10:20])
    long = " ".join(GOLD[20:].forms[:80])
    text.write_text(f"{text.read_text()}{' '.join(ODD)}\n{HEBREW}\n{long}\n", encoding="utf-8")
    with running(
        "annotate", "treebank=t.conllu", "input=text.txt", "browser=false", cwd=folder
    ) as (_, url):
        yield url, folder / "t.conllu"


@pytest.fixture
def opened(browser, server):
    """It opens a sentence by its number. No page may log an error, or ask another address."""
    faults, page = [], browser.new_page(viewport={"width": 1366, "height": 700})
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda own: own.url.startswith(server[0]) or faults.append(own.url))

    def open_one(number):
        page.goto(f"{server[0]}#{dcrfae.read(server[1]).notes[number - 1].sent_id}")
        expect(page.locator("#passage")).to_contain_text(f"No. {number}")
        return page

    yield open_one
    page.close()
    assert not faults


def cell(page, word, column):
    return page.locator(f'td[data-word="{word}"][data-column="{column}"]')


def test_a_sentence_is_corrected_and_accepted_by_a_quick_typist(opened, server):
    page = opened(11)
    page.keyboard.type("tintj\nlaksjz\n")
    page.keyboard.press("ArrowRight")
    page.keyboard.type("rvocative\nnask Ana\n")
    expect(page.locator("#passage .note")).to_have_text("ask Ana")
    expect(cell(page, 1, "lemma")).to_have_text("aksjz")
    expect(cell(page, 1, "upos")).to_have_css("font-weight", "600")
    expect(cell(page, 3, "upos")).to_have_css("font-weight", "400")
    page.keyboard.type("zz")
    expect(cell(page, 2, "deprel")).not_to_have_text("vocative")
    page.keyboard.type("ya")
    expect(page.locator("#counts")).to_contain_text("11 of")
    expect(page.locator("#passage")).not_to_contain_text("No. 11")
    sentence = dcrfae.read(server[1])[10]
    assert (sentence.tags[0], sentence.relations[1], sentence.draft) == ("INTJ", "vocative", None)
    page.keyboard.press("4")
    expect(page.locator("#plot circle")).to_have_count(1)
    with page.expect_download() as download:
        page.get_by_text("The finished sentences").click()
    assert len(dcrfae.read(download.value.path(), format="conllu")) == 11


def test_the_mouse_sets_heads_and_a_cycle_is_refused(opened):
    page, words = opened(12), GOLD[11].words
    cell(page, 1, "form").drag_to(cell(page, 3, "form"))
    expect(page.locator("td.given")).to_have_text([words[2]])
    cell(page, 3, "head").click()
    box = cell(page, 1, "form").bounding_box()
    page.mouse.click(box["x"] + 20, box["y"] + 20)
    expect(page.locator("#messages")).to_contain_text("makes a cycle")
    page.get_by_text("Leave that to the parser").click()
    expect(page.locator("td.given")).to_have_text([words[0]])
    cell(page, 3, "upos").click()
    page.get_by_role("option").filter(has_text="interjection").click()
    cell(page, 3, "deprel").click()
    page.get_by_role("option").filter(has_text="auxiliary").click()
    expect(page.locator("#messages .breach").first).to_contain_text("the relation aux is AUX")


def test_words_and_sentences_are_split_and_joined(opened):
    page, words = opened(14), GOLD[13].words
    page.keyboard.type("m x\n")
    expect(page.locator(".tokens div")).to_have_text(words[0])
    page.get_by_text("Join words").click()
    expect(page.locator(".form bdi")).to_have_text(words)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Shift+S")
    expect(page.locator(".form bdi")).to_have_text(words[:1])
    page.keyboard.press("Shift+J")
    expect(page.locator(".form bdi")).to_have_text(words)
    page.keyboard.press("s")
    page.get_by_role("option").first.click()
    expect(page.locator(".form bdi")).to_have_count(len(words) + 1)


def test_words_and_notes_stay_text(opened):
    page = opened(21)
    page.keyboard.type(f"n{ODD[0]}\n")
    expect(page.locator("#passage .note")).to_have_text(ODD[0])
    expect(page.locator(".form bdi")).to_have_text(ODD)
    page.keyboard.type("/")
    page.locator("#query").fill("*bold*")
    expect(page.locator("#sentence-list mark")).to_have_text([ODD[1]])
    expect(page.locator("img, b")).to_have_count(0)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#sheet")).to_be_focused()


def test_hebrew_runs_from_the_right(opened):
    page = opened(22)
    first, second = (cell(page, word, "form").bounding_box() for word in (1, 2))
    arrow = page.locator('.arc[data-word="1"] .arrow').bounding_box()
    assert second["x"] < first["x"] < arrow["x"] < first["x"] + first["width"]
    page.keyboard.press("ArrowLeft")
    expect(page.locator("td.chosen")).to_have_attribute("data-word", "2")


def test_eighty_words_fit_a_laptop(opened):
    page = opened(23)
    page.keyboard.press("End")
    for place in (
        cell(page, 80, "head"),
        page.locator("#accept"),
        page.locator("#text"),
        page.locator("tr.upos th"),
    ):
        expect(place).to_be_in_viewport(ratio=0.9)


def test_the_page_says_when_an_edit_is_not_saved(opened, server):
    page = opened(16)
    page.route("**/api/**", lambda route: route.abort())
    page.keyboard.type("lkept\n")
    expect(page.locator("#saved")).to_have_text("Not saved")
    expect(page.locator("#trouble")).to_contain_text("The server does not answer")
    page.unroute("**/api/**")
    page.get_by_text("Try again").click()
    expect(page.locator("#saved")).to_have_text("Saved")
    assert dcrfae.read(server[1])[15].lemmas[0] == "kept"
