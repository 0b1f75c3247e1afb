"""The report in headless Chromium. `visit` also fails on any error or request."""

import pytest
from report.samples import collection, opinion, record, tree

PHONE = {"width": 360, "height": 740}
HIGHLIGHTED = "[...CSS.highlights.get('argmine-evidence')].map(String)"


def shown(page):
    return page.locator(".am-doc:visible").evaluate_all("all => all.map(e => e.id)")


def words(page, selector):
    return [" ".join(t.split()) for t in page.locator(selector).all_inner_texts()]


def test_a_click_opens_a_document_and_explains_a_unit(visit):
    page = visit(collection())
    assert page.is_hidden("#d3 .am-text")
    page.click("#d3 summary")
    page.click("#d3-a4")
    assert words(page, ".am-inspector .am-figure") == [
        *("Thesis 0.13", "For 0.13", "Against 0.60", "Neutral 0.13"),
        *("дорог +0.80", "ним −0.25"),
    ]
    assert page.evaluate(HIGHLIGHTED) == ["дорог"]
    assert words(page, ".am-node.am-selected .am-link") == ["rebuts 2"]

    page.click(".am-node:has-text('undercuts')")
    assert page.get_attribute(".am-unit.am-selected", "id") == "d3-a5"
    assert words(page, ".am-inspector .am-note") == ["Однако – contrast"]
    page.click(".am-close")
    assert page.locator(".am-inspector, .am-selected").count() == 0

    page.press("#d4 summary", "Enter")
    page.press("#d4-p3 .am-tag", "Enter")
    assert words(page, ".am-inspector .am-figure")[0] == "Argumentative 0.90"
    page.keyboard.press("Escape")
    assert page.locator(".am-inspector").count() == 0


def test_filters(visit):
    page = visit(collection())
    everything = ["d5", "d3", "d1", "d4", "d2"]
    assert shown(page) == everything
    page.check("[value=opp]")
    assert shown(page) == ["d3"]
    assert page.is_hidden("#ranking2")
    page.check("[value=argumentative]")
    assert words(page, "[name=status]") == ["3 units in 2 of 5 documents"]
    page.fill("[name=score]", "0.6")
    assert shown(page) == ["d3", "d4"]
    page.fill("[name=score]", "0.65")
    assert shown(page) == ["d4"]
    assert page.get_attribute(".am-unit:not(.am-dimmed)", "id") == "d4-p3"
    page.fill("[name=score]", "1")
    assert page.is_visible(".am-empty")
    page.click("[name=clear]")
    assert shown(page) == everything
    assert page.locator(".am-dimmed").count() == 0

    for query, found in {
        "СОХРАНИТЬ, потому": ["d3"],  # across two units
        "берут все": ["d3"],
        "вестник": ["d5", "d1"],
        "图书馆": ["d2"],
        "Against": [],
    }.items():
        page.fill("[name=query]", query)
        page.keyboard.press("Enter")
        assert shown(page) == found, query


def test_grouping_and_sorting(visit):
    page = visit(collection())
    page.select_option("[name=group]", label="outlet")
    assert words(page, ".am-group > summary") == [
        "Листок 1 document 2 for · 1 against 79%",
        "Вестник 2 documents 1 for · 0 against 50%",
        "晨讯 1 document 67%",
        "(no value) 1 document 0%",
    ]
    assert shown(page) == ["d3", "d5", "d1", "d4", "d2"]
    page.fill("[name=query]", "школу")
    assert words(page, ".am-group:visible > summary") == [
        "Вестник 1 document 1 for · 0 against 100%"
    ]
    page.click("[name=clear]")
    page.select_option("[name=group]", label="nothing")
    assert page.locator(".am-group").count() == 0
    for key, russian in {
        "date": ["d3", "d1", "d5"],
        "share against": ["d3", "d5", "d1"],
        "input order": ["d1", "d3", "d5"],
        "argumentativeness": ["d5", "d3", "d1"],
    }.items():
        page.select_option("[name=sort]", label=key)
        assert shown(page)[:3] == russian, key


def test_without_javascript(visit):
    page = visit(collection(), java_script_enabled=False)
    assert page.is_hidden(".am-tools")
    page.click("#d3 summary")
    page.click(".am-node:has-text('rebuts')")
    assert words(page, ":target") == ["4 Against Конечно, уход за ним дорог."]
    note = page.evaluate(
        "getComputedStyle(document.querySelector(':target'), '::after').content"
    )
    assert "Against 0.60" in note and "“дорог” +0.80" in note
    page.emulate_media(media="print")
    assert page.locator(".am-text:visible").count() == 5


def test_print(visit):
    page = visit(collection())
    page.emulate_media(media="print")
    assert page.is_hidden(".am-tools")
    assert page.locator(".am-text:visible").count() == 5
    page.emulate_media(media="screen")
    page.evaluate("() => { window.print = () => {} }")
    page.click("[name=print]")
    page.emulate_media(media="print")
    assert page.locator(".am-text:visible").count() == 0
    assert len(shown(page)) == 5
    page.pdf()
    assert page.locator(".am-doc[open]").count() == 0
    assert page.locator(".am-text:visible").count() == 5


@pytest.mark.parametrize("viewport", [PHONE, {"width": 820, "height": 1000}])
def test_nothing_sticks_out_of_a_small_screen(visit, viewport):
    long = "я" * 300
    unbroken = record("ru", [(long, "mcl", 0.9)], id=long, meta={long: long})
    records = [*collection(), unbroken, tree(12, lambda i: i - 1)]
    page = visit(records, viewport=viewport)
    page.click("[name=open]")
    page.click("#d6-a1 .am-tag")
    assert page.locator(".am-doc[open]").count() == len(records)
    outside = page.locator("body *").evaluate_all(
        "all => all.filter(e => e.getBoundingClientRect().right > innerWidth)"
        ".map(e => e.className || e.tagName)"
    )
    assert outside == []
    assert page.locator("#d7 .am-node").last.bounding_box()["width"] > 120


def test_markup_in_any_field_stays_text(visit):
    markup = "</script></title>\"'><img src=x onerror=console.log(1)>{{7*7}}&lt;"
    units = [(markup, "mcl", 0.9), (markup, markup, 0.9)]
    meta = {markup: markup, "__proto__": "constructor"}
    sample = record("ru", units, [(1, markup, 0)], id=markup, title=markup, meta=meta)
    start = sample["adus"][1]["start"]
    place = {"start": start, "end": start + len(markup)}
    sample |= {"lang": markup, "model": markup, "markers": [place | {"label": markup}]}
    sample["adus"][1]["evidence"] = [place | {"text": markup, "weight": 1}]
    page = visit([sample])
    page.select_option("[name=group]", label=markup)
    page.click("#d1-a2")
    assert page.locator("img").count() == 0
    for selector in (
        *("h2", ".am-name b", ".am-meta", ".am-quote", ".am-text p", ".am-link"),
        *(".am-markers", ".am-group > summary", ".am-inspector", "footer"),
    ):
        assert markup in page.text_content(selector), selector
    assert page.evaluate(HIGHLIGHTED) == [markup]


def test_evidence_is_found_after_astral_and_control_characters(visit):
    unit = ("😀😀\r\n\x00\ud83d потому что 𠮷野家", "mcl", 0.9)
    sample = record("ru", [unit], title="👍 Заголовок")
    outside = {"start": 0, "end": 1, "text": "👍", "weight": 0.5}
    sample["adus"][0]["evidence"].append(outside)
    page = visit([sample])
    page.click(".am-unit .am-tag")
    assert page.evaluate(HIGHLIGHTED) == ["𠮷野家"]
    assert words(page, ".am-figure")[-1] == "👍 +0.50"


def test_the_outline_follows_the_selection_in_a_long_text(visit):
    page = visit([tree(80, lambda i: i - 1)])
    page.click("#d1-a75 .am-tag")
    for selected in page.locator(".am-selected").all():
        assert 0 <= selected.bounding_box()["y"] < page.viewport_size["height"]
    assert words(page, ".am-node.am-selected .am-link") == ["supports 74"]


def test_a_thousand_documents(visit):
    units = [("Парк нужен.", "mcl", 0.9)]
    page = visit(
        [record("ru", units, id=f"text-{i}", meta={"n": i % 3}) for i in range(1000)]
    )
    laid_out = page.evaluate(
        "[...document.querySelectorAll('summary')]"
        ".filter(e => e.checkVisibility({contentVisibilityAuto: true})).length"
    )
    assert 0 < laid_out < 100
    page.select_option("[name=group]", label="n")
    page.fill("[name=query]", "text-999")
    assert words(page, "[name=status]") == ["1 of 1,000 documents"]
    page.click("#d1000 summary")
    page.click("#d1000-a1")
    assert words(page, ".am-figure")[0] == "Thesis 0.90"


def test_a_short_report_draws_its_rows_out_of_sight(visit):
    page = visit([opinion()] * 40, viewport={"width": 800, "height": 200})
    last = page.locator(".am-doc summary").last
    assert last.evaluate("e => e.checkVisibility({contentVisibilityAuto: true})")


def test_an_empty_report_opens(visit):
    assert visit([]).is_visible(".am-empty")
