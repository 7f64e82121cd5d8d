"""The report on paper and on a phone: nothing is cut off or lost."""

import re

import pytest

pytestmark = pytest.mark.browser

A4_TEXT = round((210 - 2 * 16) / 25.4 * 96)  # pixels between the page's margins
OUTSIDE = """() => [...document.querySelectorAll("main *")]
    .filter(e => e.checkVisibility() && e.getBoundingClientRect().right > innerWidth + 1)
    .map(e => e.outerHTML.slice(0, 120))"""
HIDDEN = """() => [...document.querySelectorAll("img, td, th, p, pre")]
    .filter(e => !e.checkVisibility()).map(e => e.outerHTML.slice(0, 120))"""


@pytest.fixture
def report(page, default_run):
    page.set_default_timeout(60_000)
    page.goto((default_run.path / "results/report.html").as_uri())
    return page


def test_on_a4_every_figure_and_cell_is_printed(report):
    report.set_viewport_size({"width": A4_TEXT, "height": 1000})
    report.emulate_media(media="print")
    assert report.evaluate(HIDDEN) == []
    assert report.evaluate(OUTSIDE) == []
    images = report.evaluate("new Set([...document.images].map(image => image.src)).size")
    assert len(re.findall(rb"/Subtype\s*/Image", report.pdf(format="A4"))) == images > 30


def test_on_a_phone_nothing_lies_off_screen_and_the_top_is_in_reach(report):
    report.set_viewport_size({"width": 375, "height": 700})
    report.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert report.evaluate(OUTSIDE) == []
    report.locator("#run").scroll_into_view_if_needed()
    report.get_by_role("link", name="Top", exact=True).click()
    report.wait_for_function("scrollY == 0")


def test_a_figures_links_save_its_pdf_and_its_numbers(report, default_run):
    for link, file in [
        ("PDF", "figures/number_rules_perfors_navarro.pdf"),
        ("Numbers", "number_rules/perfors_navarro/rules.csv"),
    ]:
        with report.expect_download() as saving:
            report.locator("#number_rules").get_by_role("link", name=link, exact=True).click()
        assert (
            saving.value.path().read_bytes() == (default_run.path / "results" / file).read_bytes()
        )
