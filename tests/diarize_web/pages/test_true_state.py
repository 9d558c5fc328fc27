"""In Chromium: pages that keep up with the server, and forms that neither repeat nor lose anything."""

from playwright.sync_api import expect

from diarize_web.runs.models import Run
from tests.fixtures.review import add_run


def test_a_double_click_or_a_reload_makes_one_token(page, owner):
    page.goto("/tokens/")
    page.get_by_label("What is it for?").fill("laptop")
    page.evaluate("""async () => {
        const form = document.querySelector("main form");
        form.addEventListener("submit", () => setTimeout(() => form.requestSubmit(), 10), { once: true });
        form.requestSubmit();
    }""")
    expect(page.locator("#secret")).to_be_visible()
    page.wait_for_load_state()
    page.reload()
    expect(page.locator("#secret")).to_have_count(0)
    assert owner.api_tokens.count() == 1


def test_a_refused_form_comes_back_as_it_was_typed(page, ann, labelled):
    ann.save("Ann 1 3")
    page.goto(f"/recordings/{labelled.id}/")
    page.get_by_role("button", name="Request changes").click()
    page.get_by_label("What should change?").fill("The end is missing.")
    ann.save("Ann 1 4")
    page.get_by_role("button", name="Send back").click()
    expect(page.locator("dialog[open] .notice.error")).to_contain_text("ann has saved revision 2")
    expect(page.get_by_label("What should change?")).to_have_value("The end is missing.")
    page.get_by_role("button", name="Send back").click()
    expect(page.locator(".written")).to_have_text("The end is missing.")
    expect(page.get_by_label("Channel", exact=True)).to_be_hidden()


def test_a_refused_download_says_why(page, labelled):
    page.goto(f"/recordings/{labelled.id}/history/")
    page.evaluate(
        "href => document.querySelector('main').append(Object.assign(document.createElement('a'), "
        "{ href, download: '', textContent: 'Take it' }))",
        f"/api/v1/recordings/{labelled.id}/labels.rttm",
    )
    with page.expect_download():
        page.get_by_text("Take it").click()
    page.context.clear_cookies()
    page.get_by_text("Take it").click()
    expect(page.locator(".toast")).to_contain_text("no longer signed in")


def test_lists_and_pages_follow_what_ends_or_is_deleted(page, project, make_labelled):
    ends, goes, stays = (make_labelled(name=name) for name in ("ends", "goes", "stays"))
    Run.objects.update(state="running", heartbeat_at="2100-01-01T00:00Z")
    page.goto(f"/projects/{project.id}/?show=working")
    page.get_by_label("Select stays").check()
    ends.runs.update(state="finished")
    goes.delete()
    expect(page.locator("tbody .title-link")).to_have_text(["stays"])
    expect(page.locator(".bulk output")).to_have_text("1 selected")

    page.goto(f"/recordings/{stays.id}/")
    stays.delete()
    expect(page.get_by_role("heading", name="Nothing here")).to_be_visible()


def test_an_upload_whose_reply_is_lost_makes_one_recording(page, project, duet):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    project.default_methods = ["edsc"]
    project.save()
    page.goto(f"/projects/{project.id}/upload/")
    page.route("**/api/v1/recordings", lose_the_reply, times=1)
    page.set_input_files("#files", duet)
    page.locator("#send").click()
    page.wait_for_url("**/recordings/*/")
    assert str(project.recordings.get().id) in page.url


def test_refused_options_leave_their_dialog_open(page, labelled):
    page.goto(f"/recordings/{labelled.id}/")
    page.get_by_role("button", name="New run").click()
    page.locator("#run details").evaluate_all("all => all.forEach((each) => (each.open = true))")
    page.locator("[name=methods][value=edsc]").check()
    field = page.locator("#run [placeholder][name^='edsc.']").first
    field.fill("-5")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.locator("#run .notice.error")).to_be_visible()
    expect(field).to_be_visible()
    expect(field).to_have_value("-5")


def test_closing_an_account_on_a_phone_is_in_view_and_names_the_next_owner(open_page, administrator, owner, reviewer):
    page, questions = open_page(administrator, viewport={"width": 320, "height": 640}), []
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.accept()))
    page.goto("/accounts/")
    page.get_by_label("More for owner").click()
    expect(page.get_by_role("button", name="Close account")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Close account").click()
    expect(page.get_by_text("Closed", exact=True)).to_be_visible()
    assert "reviewer becomes the owner of Interviews" in questions[0]
    assert reviewer.memberships.get(project__name="Interviews").role == "owner"


def test_a_menu_at_the_foot_of_a_phone_opens_in_view(open_page, administrator, owner, reviewer, viewer):
    page = open_page(administrator, viewport={"width": 320, "height": 400})
    page.goto("/accounts/")
    more = page.get_by_label("More for viewer")
    more.evaluate("(button) => button.scrollIntoView({ block: 'end' })")
    more.click()
    expect(page.get_by_role("button", name="Close account")).to_be_in_viewport(ratio=1)


def test_the_list_fits_a_phone_with_its_longest_states(open_page, owner, project, labelled, ann):
    add_run(labelled, "edsc", "S1 1 3", state="cancelled")
    ann.save("Ann 1 3")
    assert ann.post("{}/review/request-changes", revision=ann.labels()["head"], note="Again").status_code == 200
    page = open_page(owner, viewport={"width": 375, "height": 640})
    page.goto(f"/projects/{project.id}/")
    expect(page.locator(".badge", has_text="Partly cancelled")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_phone_shows_a_change_before_beside_after(open_page, owner, ann):
    ann.save("Ann 1 3")
    ann.save(f"Ann 1 3, {'Bob' * 30} 4 6")
    page = open_page(owner, viewport={"width": 320, "height": 640})
    page.goto(f"/revisions/{ann.labels()['head']}/")
    before, after = (page.locator(f"[data-heading={side}]").bounding_box() for side in ("Before", "After"))
    assert before["y"] == after["y"]
    assert before["x"] < after["x"] < after["x"] + after["width"] <= 320


def test_a_misspelt_parameter_is_refused_where_it_would_change_the_answer(site, project, labelled):
    assert "There is no parameter" in site.client.get(f"/projects/{project.id}/?state=failed").text
    assert "There is no parameter" in site.client.get(f"/recordings/{labelled.id}/compare/?skip_overlap=on").text
