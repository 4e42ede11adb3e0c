"""The axe checks of a page's accessibility."""

from support.needs import ROOT, need


def assert_accessible(page):
    need((axe := ROOT / "node_modules/axe-core/axe.min.js").exists(), "axe-core (npm install)")
    if not page.evaluate("'axe' in window"):
        page.evaluate(axe.read_text())
    violations = page.evaluate("async () => (await axe.run({ resultTypes: ['violations'] })).violations")
    assert not violations, (page.url, [(v["id"], v["nodes"][0]) for v in violations])
