"""The explorer in a browser, against figures worked out from the rows."""

import json

import numpy as np
import pytest

pytestmark = pytest.mark.render
PAGE = "chapters/decision.html"
HTML = "text/html; charset=utf-8"


def figures(page):
    return page.locator("#explorer dd").all_inner_texts()[:3]


def bars(page):
    return page.locator("#explorer .bar").all_inner_texts()


def test_it_agrees_with_the_rows_by_keyboard(browser, site, taiwan):
    rows, train = taiwan.rows("validation"), taiwan.rows("train")
    bad, scores, rule = rows["bad"], rows["score"], rows["PAY_1"] >= 1

    def cost(called, miss):
        return (miss * (bad & ~called) + (~bad & called)).sum()

    def expected(called, miss):
        saving = 1 - cost(called, miss) / cost(rule, miss)
        return [f"{called.sum():,}", f"{called[bad].mean():.0%}", f"{saving:.0%}"]

    with browser.new_page() as page:
        page.goto(site + PAGE)
        price, limit = page.locator("#explorer [type=range]").all()
        hedged = taiwan.results.validation.in_force
        assert figures(page)[0] == f"{rows['flagged'].sum():,}"
        assert bars(page)[-1] == f"{hedged.cost:,.0f}"

        page.get_by_label("the same for everybody").check()
        assert figures(page) == expected(scores >= 1 / 6, 5)
        assert bars(page)[0] == "3,934"

        page.get_by_label("by balance").check()
        balance = rows["BILL_AMT1"].clip(lower=0)
        miss = 5 * balance / train.loc[train["bad"], "BILL_AMT1"].clip(lower=0).mean()
        assert figures(page) == expected(scores * miss > 1 - scores, miss)
        assert bars(page)[2] == f"{cost(scores >= 1 / 6, miss):,.0f}"

        page.get_by_label("the same for everybody").check()
        price.press("End")
        assert "not clearly better" in page.locator("#explorer .verdict").inner_text()
        for key in ("End", "ArrowLeft", "ArrowLeft", "ArrowLeft"):
            limit.press(key)
        assert figures(page) == expected(scores >= np.sort(scores)[-1800], 50)

        page.goto(site)
        page.go_back()
        steps = page.locator("#explorer b").all_inner_texts()
        assert (steps, figures(page)[0]) in [
            (["5", "100%"], f"{rows['flagged'].sum():,}"),
            (["50", "30%"], "1,800"),
        ]
        assert price.get_attribute("aria-valuetext") == steps[0]
        assert (price.input_value() == price.get_attribute("max")) == (steps[0] == "50")


def test_on_a_phone_five_bars_are_to_scale_under_a_title_with_a_unit(browser, site):
    costs = [98_765_432, 90_000_000, 80_000_000, 40_000_000, 0]
    five = [[f"A list with a long name, {cost}", cost, f"{cost:,}", not cost] for cost in costs]

    def with_a_third_pricing(route):
        page = route.fetch().text()
        view = json.dumps({"bars": five, "figures": [], "verdict": ""})
        page = page.replace('"views": {', f'"views": {{"third": [{",".join([view] * 999)}], ')
        radio = '<label><input type="radio" name="pricing" value="third"> third way</label>'
        route.fulfill(body=page.replace("</fieldset>", f"{radio}</fieldset>"), content_type=HTML)

    with browser.new_page(viewport={"width": 375, "height": 800}, reduced_motion="reduce") as page:
        page.route(site + PAGE, with_a_third_pricing)
        page.goto(site + PAGE)
        assert "in false alarms" in page.locator("#explorer-title:visible").inner_text()
        page.get_by_label("third way").check()
        assert bars(page) == [bar[2] for bar in five]
        widths = [bar.bounding_box()["width"] for bar in page.locator("#explorer .bar i").all()]
        assert widths == pytest.approx([widths[0] * cost / costs[0] for cost in costs], abs=1)
        assert widths[0] > 150
        assert page.locator("#explorer .bars").evaluate("at => at.scrollWidth <= at.clientWidth")


def test_without_scripts_it_is_a_table(browser, site):
    with browser.new_page(java_script_enabled=False) as page:
        page.goto(site + PAGE)
        assert page.locator("noscript table").is_visible()
        assert not page.locator("#explorer").is_visible()
