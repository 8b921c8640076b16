"""The HTML report, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

from tests.hooks import PATIENCE
from tests.live.browser import chromium
from tests.recorder.conftest import Home
from tests.recorder.handwritten import denied, event, write
from tests.support import native, shell

# The tests share one browser, and so one worker.
pytestmark = pytest.mark.xdist_group("report")
expect.set_options(timeout=PATIENCE * 1000)

MARKUP = "</script><!--<img src=x onerror=document.title=1>$data"
POLICY = {"judge": "policy", "project": "shop"}
CODEX = {"agent": "codex", "session_id": "two", "project": "api", "at": "2026-03-02T09:30"}
TRIAL = {"session_id": "three", "at": "2026-03-02T09:59", **POLICY}
SHADOW = {"shadow": True, "delivered": "runs", **TRIAL}
NEW_GUARD = {"decision": "deny", "would_deliver": "blocked", "judge": "new.py", "rules": ["no-npm"]}
RECORDS = {
    2: event("Fix the build", kind="prompt_submit", project="shop"),
    3: event("cat notes.md", project="shop"),
    4: event("cat notes.md", kind="post_tool", alerts=["untrusted-content"], **POLICY),
    5: denied("echo building\nmake\nrm -rf ~", rules=["wipe"], reason="Not the home.", **POLICY),
    6: event("git push -f", decision="ask", delivered="asks", rules=["force-push"], **POLICY),
    7: denied("git push -f", decision="ask", rules=["force-push"], judge="policy", **CODEX),
    8: denied("touch x", decision="ask", judge="guard.py", **CODEX),
    9: denied("mkfs", **CODEX),
    10: event("pip install x", alerts=["new-dependency"], judge="guard.py", **CODEX),
    11: event("git push -f", decision="ask", would_deliver="asks", rules=["force-push"], **SHADOW),
    12: event("npm publish", shadow_judges=NEW_GUARD, **TRIAL),
    13: event("seq 9", kind="post_tool", result="needle " + "." * 2000 + " haystack", **TRIAL),
}


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def context(browser):
    made = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    made.set_default_timeout(PATIENCE * 1000)
    return made


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ACP_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("HOME", str(tmp_path))
    return Home(tmp_path / "data")


@pytest.fixture
def tab(context):
    """A blank tab. The test fails if the page logs or throws anything, or asks for another file."""
    page, noise = context.new_page(), []
    page.on("request", lambda sent: sent.url.endswith("/report.html") or noise.append(sent.url))
    page.on("console", lambda message: noise.append(message.text))
    page.on("pageerror", lambda error: noise.append(error.message))
    page.noise = noise
    yield page
    page.close()
    assert noise == []


@pytest.fixture
def show(home, tab, tmp_path):
    """Adds events to the ledger, writes its report, and returns the tab with that open."""

    def open_report(events=(), *flags, code=0, address=""):
        write(home.folder, events)
        file = tmp_path / "report.html"
        home.acp("ledger", "report", "-o", file, *flags, code=code)
        tab.goto(file.as_uri() + address)
        return tab

    return open_report


@pytest.fixture
def page(show):
    return show(RECORDS.values())


def row(page, seq):
    return page.locator(".event", has=page.get_by_text(f"#{seq}", exact=True))


def expect_records(page, *numbers):
    expect(page.locator(".seq")).to_have_text([f"#{number}" for number in numbers])


def tiles(page):
    pairs = (text.split("\n") for text in page.locator("#totals a").all_inner_texts())
    return {label: int(number) for label, number in pairs}


def top_rules(page):
    return [text.split("\t") for text in page.locator("#rules tbody tr").all_inner_texts()]


def test_an_ask_that_became_a_block_counts_as_blocked(page):
    assert tiles(page) == {"Tool calls": 9, "Blocked": 4, "Asked": 1, "Would stop": 2, "Alerts": 1}
    expect(row(page, 7)).to_contain_text("said ask, which became a block")
    page.fill("#search", "blocked")
    expect_records(page, 7, 8, 9, 5)
    page.click("#totals .asked")
    expect_records(page, 6)
    page.select_option("#outcome", "blocked")
    expect_records(page, 7, 8, 9, 5)


def test_an_event_names_its_judge_rules_alerts_project_and_shadow_outcome(page):
    def texts(seq, selector):
        return row(page, seq).locator(selector).all_inner_texts()

    assert texts(5, ".judge, .rule, .reason") == ["policy", "wipe", "Not the home."]
    assert texts(8, ".judge, .rule") == ["guard.py"]
    assert texts(9, ".judge, .rule") == ["Judge not recorded"]
    assert texts(10, ".badge, .judge, .rule") == ["Alert", "guard.py", "new-dependency"]
    assert texts(11, ".badge, .rule") == ["Would ask", "force-push"]
    assert texts(12, ".badge, .judge, .reason") == [
        "Would block",
        "new.py",
        "The new guard objects.",
    ]
    row(page, 12).click()
    for fact in ("Projectshop", "Deliveredruns", "Would deliverblocked", "Shadow rulesno-npm"):
        expect(row(page, 12).locator("dl")).to_contain_text(fact)


def test_what_real_hooks_record_is_explained(home, show, tmp_path):
    def hook(agent, payload, *flags, judge="policy"):
        payload = payload | {"cwd": str(tmp_path), "session_id": "one"}
        home.hook(agent, payload, *flags, judge=judge, cwd=tmp_path)

    (broken := tmp_path / "broken.py").write_text("def judge(event): raise KeyError")
    fetch = {"url": "https://forum.example/t/1", "prompt": "Summarise"}
    hook("claude", native("claude", "PreToolUse-WebFetch", tool_input=fetch))
    hook("codex", shell("codex", "docker compose down -v"))
    hook("claude", shell("claude", "docker compose down -v"), "--shadow")
    hook("claude", shell("claude", "ls"), "--fail-closed", judge=broken)
    page = show()
    badges = [row(page, seq).locator(".badge").all_inner_texts() for seq in (2, 3, 4, 5)]
    assert badges == [["Untrusted text"], ["Blocked"], ["Would ask"], ["Blocked", "Failed"]]
    assert top_rules(page) == [
        ["containers.delete-volumes", "1", "1", "0"],
        ["(broken.py)", "1", "0", "0"],
    ]


def test_an_objection_that_the_host_cannot_enforce_is_no_stop(show):
    page = show([denied("cat x", kind="post_tool", delivered="runs", rules=["leak"])])
    assert (tiles(page)["Blocked"], tiles(page)["Not enforced"], top_rules(page)) == (0, 1, [])


def test_the_top_rules_count_every_stop_and_lead_to_their_events(page):
    assert top_rules(page) == [
        ["force-push", "2", "1", "0"],
        ["(guard.py)", "1", "0", "0"],
        ["(no rule)", "1", "0", "0"],
        ["no-npm", "0", "1", "0"],
        ["wipe", "1", "0", "0"],
        ["new-dependency", "0", "0", "1"],
    ]
    page.click("#rules >> text=force-push")
    expect_records(page, 11, 7, 6)
    page.select_option("#project", "api")
    expect_records(page, 7)
    assert ["force-push", "1", "0", "0"] in top_rules(page)


def test_the_chart_counts_each_period_and_narrows_the_page_to_one(page):
    columns = page.locator(".columns button:has(.bar)")
    assert columns.evaluate_all("all => all.map((each) => each.ariaLabel)") == [
        "2026-03-02 09:00 to 09:01: 3 calls, 2 stops, 0 would-be stops",
        "2026-03-02 09:30 to 09:31: 4 calls, 3 stops, 0 would-be stops",
        "2026-03-02 09:58 to 09:59: 2 calls, 0 stops, 2 would-be stops",
    ]
    two, three = (bar.bounding_box()["height"] for bar in columns.locator(".stops").all())
    assert two / three == pytest.approx(2 / 3, abs=0.02)
    columns.nth(1).click()
    expect_records(page, 7, 8, 9, 10)
    assert tiles(page)["Blocked"] == 3
    page.click("text=Show everything")
    expect(page.locator(".event")).to_have_count(len(RECORDS))


def test_an_event_can_be_copied_and_linked_to(page):
    def copied(label):
        page.evaluate("document.querySelector('.copied').replaceChildren()")
        page.get_by_role("button", name=label, exact=True).click()
        expect(page.locator(".copied")).to_have_text("Copied.")
        return page.evaluate("navigator.clipboard.readText()")

    row(page, 5).click()
    expect(page.locator(".actions")).to_be_visible()
    text, address = copied("Copy"), copied("Copy link")
    assert text.startswith("Record 5 · Bash · Blocked\nTime: 2026-03-02T09:00:00.000Z\n")
    assert "Rules: wipe\n" in text
    assert "command: echo building\nmake\nrm -rf ~\n" in text
    page.goto("about:blank")
    page.goto(address)
    expect(row(page, 5).locator("summary")).to_be_focused()
    expect(row(page, 5).locator("dl")).to_be_in_viewport()
    page.goto(address.replace("record=5", "record=99"))
    expect(page.locator("#count")).to_contain_text("Record 99 is not among these events.")


def test_without_a_clipboard_the_text_is_selected(page):
    page.evaluate("delete Navigator.prototype.clipboard")
    row(page, 5).click()
    page.get_by_role("button", name="Copy link").click()
    expect(page.locator(".copied")).to_contain_text("The browser refused")
    assert page.evaluate("String(getSelection())").endswith("report.html#record=5")


def test_the_search_takes_words_phrases_names_and_record_numbers(page):
    for search, numbers in {
        "#12": [12],
        "12": [12],
        "mkfs ": [9],
        "  MKFS": [9],
        "codex push": [7],
        "Claude Code push": [11, 6],
        '"push git"': [],
        '"rm -rf"': [5],
        "guard.py": [8, 10],
        "no-npm": [12],
        "needle": [13],
        "haystack": [],
    }.items():
        page.fill("#search", search)
        expect_records(page, *numbers)
    expect(page.locator("#count")).to_have_text("No event matches.")
    expect(page.locator("#searched")).to_contain_text("only the first 2,000 characters")


def test_the_filters_and_the_list_agree_after_back_and_reload(page):
    def expect_filtered():
        expect_records(page, 7)
        expect(page.locator("#search")).to_have_value("push")
        expect(page.locator("#agent")).to_have_value("codex")

    page.fill("#search", "push")
    page.select_option("#agent", "codex")
    page.goto("about:blank")
    page.go_back()
    expect_filtered()
    page.reload()
    expect_filtered()
    page.click("#clear")
    expect(page.locator(".event")).to_have_count(len(RECORDS))
    expect(page.locator("#search")).to_have_value("")
    page.go_back()
    expect_filtered()


def test_the_page_warns_that_it_may_hold_secrets(page):
    expect(page.locator("#secrets")).to_contain_text("Any other secret is here in full")


def test_a_command_keeps_its_lines(show):
    page = show([RECORDS[5], event("echo hi" + "\n" * 9 + "rm -rf ~")])
    assert row(page, 2).locator(".what").inner_text() == "echo building\nmake\nrm -rf ~"
    expect(row(page, 3).locator(".more")).to_have_text("… 4 more lines")


def test_the_call_that_brought_in_untrusted_text_is_marked(page):
    row(page, 5).click()
    page.click("text=record 3")
    expect(row(page, 3).locator("summary")).to_be_focused()
    page.select_option("#outcome", "untrusted")
    expect_records(page, 3, 4)
    expect(page.locator(".event .badge")).to_have_text(["Untrusted text"] * 2)


def test_the_banner_says_how_far_anchors_reach(home, show, tmp_path):
    banner = show([event("ls")]).locator("#chain.intact")
    expect(banner).to_contain_text("No anchor was given")
    (anchors := tmp_path / "anchors").write_text(home.acp("ledger", "anchor"))
    show([event("pwd")], "--anchor", anchors)
    expect(banner).to_contain_text("It matches the anchors up to record 2. After that")


@pytest.mark.parametrize(
    ("statement", "marked"),
    [("DELETE FROM payloads WHERE seq = 3", [3]), ("DELETE FROM keys", [2, 3])],
)
def test_payloads_that_are_gone_with_no_purge_are_not_green(home, show, statement, marked):
    write(home.folder, [event("ls"), event("pwd")])
    home.sql(statement)
    page = show(address="#outcome=damaged")
    expect(page.locator("#chain.incomplete")).to_contain_text("payloads are gone")
    expect_records(page, *marked)
    assert "(purged)" not in page.inner_text("main")
    page.click("#chain a")
    expect(row(page, marked[0]).locator("summary")).to_be_focused()


def test_a_purge_is_no_damage(home, show):
    write(home.folder, [RECORDS[5]])
    home.acp("ledger", "purge", "--all")
    page = show()
    expect(page.locator("#chain")).to_have_class("banner intact")
    texts = row(page, 2).locator(".what, .badge, .rule").all_inner_texts()
    assert texts == ["(purged)", "Blocked", "wipe"]


@pytest.mark.parametrize(
    "edit",
    [{"ts": "never", "rules": 7, "shadow_judges": {}, "agent": "__proto__"}, {"ts": "9999-12-31"}],
)
def test_an_edited_record_is_named_and_marked(home, show, edit):
    write(home.folder, RECORDS.values())
    ((line,),) = home.sql("SELECT line FROM records WHERE position = 5")
    home.sql("UPDATE records SET line = ? WHERE position = 5", json.dumps(json.loads(line) | edit))
    page = show(code=1)
    expect(page.locator("#chain.broken")).to_contain_text("do not trust what follows")
    page.click("#chain >> text=Edited: record 5")
    expect(page.locator(".event.damaged.linked")).to_contain_text(
        "record 5 is not as it was signed"
    )
    assert tiles(page)["Damaged"] == 1


def test_it_works_without_the_newest_javascript(tab, show):
    tab.add_init_script("delete Map.groupBy; delete Object.groupBy; delete Array.prototype.at")
    expect(show(RECORDS.values()).locator(".event")).to_have_count(len(RECORDS))
    expect(tab.locator("#trouble")).to_be_hidden()


def test_a_browser_that_cannot_draw_the_page_says_so(browser, tab, show):
    tab.add_init_script("delete Element.prototype.replaceChildren")
    expect(show([event("ls")]).locator("#trouble")).to_be_visible()
    expect(tab.locator("#cause")).to_contain_text(tab.noise.pop())
    with browser.new_context(java_script_enabled=False) as without_scripts:
        page = without_scripts.new_page()
        page.goto(tab.url)
        assert "The events are not shown" in page.inner_text("body")


def test_recorded_text_is_only_text(show):
    names = ("agent", "session_id", "project", "judge", "guard", "failure", "tool_name", "reason")
    fields = dict.fromkeys((*names, "result"), MARKUP)
    page = show([denied(MARKUP, rules=[MARKUP], alerts=[MARKUP], **fields)], address="#record=2")
    expect(page.locator(".what")).to_have_text(MARKUP)
    page.click("#rules a")
    expect(page.locator("#rule")).to_have_value(MARKUP)
    page.goto(f"{page.url}&project=<img src=y>")
    expect(page.locator("#narrowed")).to_contain_text("<img src=y>")
    assert (page.locator("img").count(), page.title()) == (0, "Agent activity")


def test_the_content_security_policy_refuses_another_script(page):
    with page.expect_console_message():
        page.evaluate("""() => {
            const script = document.createElement("script");
            script.textContent = "document.title = 'ran'";
            document.body.append(script);
        }""")
    assert "Content Security Policy" in page.noise.pop()
    assert page.title() == "Agent activity"


def test_the_keyboard_reaches_the_chart_the_search_and_an_event(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press(*["Tab"] * 7, "End", "ArrowLeft", "ArrowRight")  # past the skip button and five tiles
    expect(page.locator("#readout")).to_contain_text("09:58 to 09:59")
    press("Enter")
    expect_records(page, 11, 12, 13)
    expect(page.locator(".columns button").first).to_be_focused()
    press(*["Shift+Tab"] * 7, "Enter")
    page.keyboard.type("npm")
    expect_records(page, 12)
    page.focus("#clear")
    press("Tab", "Tab", "Enter")
    expect(page.locator(".actions")).to_be_visible()
    press("Tab", "Tab", "Enter")
    expect(page.locator(".copied")).to_have_text("Copied.")


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (320, "dark")])
def test_nothing_is_wider_than_the_screen(tab, show, width, scheme):
    tab.set_viewport_size({"width": width, "height": 800})
    tab.emulate_media(color_scheme=scheme)
    long = "w" * 200
    wide = denied(long, rules=[long], judge=long, project=long, tool_name=long, reason=long)
    page = show([*RECORDS.values(), wide], address="#record=14")
    past_the_edge = """[...document.querySelectorAll("body *")]
        .filter((each) => each.getBoundingClientRect().right > innerWidth)
        .map((each) => each.outerHTML.slice(0, 80))"""
    assert page.evaluate(past_the_edge) == []
    assert page.locator(".columns button").first.bounding_box()["width"] >= 10
    background = "rgb(18, 21, 26)" if scheme == "dark" else "rgb(245, 246, 248)"
    expect(page.locator("body")).to_have_css("background-color", background)


def test_long_lists_are_drawn_in_parts(show):
    others = [event("ls", session_id=str(each), rules=[f"r{each}"]) for each in range(60)]
    stops = [denied("ls", rules=[f"r{each}"]) for each in range(9)]
    page = show([*others, *stops, *[event("ls")] * 441])
    for selector, before, label, after in (
        (".event", 200, "250 events left", 400),
        (".conversation", 50, "11 conversations left", 61),
        ("#rules tbody tr", 7, "Show all 9 rules", 9),
    ):
        expect(page.locator(selector)).to_have_count(before)
        page.click(f"text={label}")
        expect(page.locator(selector)).to_have_count(after)
    page.goto(f"{page.url}#record=500")
    expect(page.locator(".linked .seq")).to_have_text("#500")
    page.click("text=338 events above")
    expect(page.locator(".seq").first).to_have_text("#200")
    page.goto(page.url.replace("record=500", "record=2"))
    expect(page.locator(".linked .seq")).to_have_text("#2")


def test_a_ledger_with_no_events_has_a_page(show):
    page = show()
    expect(page.locator("#chart")).to_have_text("No events.")
    expect(page.locator("#trouble")).to_be_hidden()
