import re

from diarize_web.pages.manual import chapters


def test_help_opens_on_the_walk_through_and_lists_every_page(site, settings):
    assert 'href="/help/"' in site.open("projects").text
    page = site.open("manual").text
    assert "make run" in page
    assert set(re.findall(r'href="/help/([\w-]+)/"', page)) == {path.stem for path in settings.MANUAL_DIR.glob("*.md")}


def test_every_link_in_the_manual_leads_to_a_page_and_a_heading():
    broken = []
    for name, chapter in chapters().items():
        for link in re.findall(r'(?:href|src)="((?!https?:)[^"]*)"', chapter.html):
            path, _, heading = link.partition("#")
            target = chapters().get(path.removeprefix("/help/").rstrip("/") or name)
            if target is None or (heading and f'id="{heading}"' not in target.html):
                broken.append((name, link))
    assert broken == []


def test_a_page_that_is_not_there(site):
    assert site.client.get("/help/nothing/").status_code == 404
