"""Each abbreviation is explained once, before it is used."""

import pytest
import yaml
from browser import abbreviations
from project import ROOT, config

from softcut.report.glossary import Glossary
from softcut.report.pages import TEMPLATES

MEANINGS = {
    "OFP": "optimized partitions.",
    "BAGOFP": "bagged OFP",
    "C4.5": "a tree",
    "†": "rebuilt",
}
KNOWN = yaml.safe_load((TEMPLATES / "glossary.yaml").read_bytes())


def test_a_meaning_follows_only_the_first_use():
    glossary = Glossary(MEANINGS)
    said = "BAGOFP (bagged OFP (optimized partitions)) beats OFP, as BAGOFP and OFPX do."
    assert glossary.inline("BAGOFP beats OFP, as BAGOFP and OFPX do.") == said
    assert glossary.inline("A tree (C4.5), then C4.5") == "A tree (C4.5), then C4.5"
    assert glossary.needed("OFP, C4.5") == []
    assert Glossary(MEANINGS).inline("C4.5 (an old tree)") == "C4.5 (an old tree)"
    assert Glossary(MEANINGS).inline("C4.5 (ours)") == "C4.5 (a tree) (ours)"


def test_a_term_comes_after_those_that_its_meaning_uses():
    terms = [term for term, _ in Glossary(MEANINGS).needed("BAGOFP† and OFP, not C4.55")]
    assert terms == ["OFP", "BAGOFP", "†"]


def test_the_glossary_has_the_titles_of_the_estimators():
    titles = " ".join(entry.get("title", "") for entry in config()["estimators"].values())
    assert abbreviations(f"{titles} {list(KNOWN.values())}") <= KNOWN.keys()


@pytest.mark.parametrize("file", sorted((ROOT / "data/claims").iterdir()), ids=lambda f: f.stem)
def test_a_papers_words_use_no_abbreviation_that_has_no_meaning(file):
    def words(content):
        if isinstance(content, dict):
            unseen = "params", "parts", "overrides", "shared", "estimators", "plans", "sizes"
            content = [value for key, value in content.items() if key not in unseen]
        return " ".join(map(words, content)) if isinstance(content, list) else str(content)

    paper = yaml.safe_load(file.read_bytes())
    readings = yaml.safe_load((ROOT / "data/readings" / file.name).read_bytes())
    assert abbreviations(words([paper, readings])) - {*KNOWN, *paper.get("glossary", ())} == set()
