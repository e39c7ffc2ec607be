"""A report, from a chat message to the reporter's hearing of its end."""

from playwright.sync_api import expect

from tests.web.pages import button, dialog

PHONE = {"width": 360, "height": 700}


def test_a_message_is_reported_and_its_reporter_hears_the_outcome(visit, server, tables):
    table = tables.create(["Ada", "Rudy"], {"private": True}, setup={"seats": 2})
    rude, ada = visit(table.path, table.tokens[1]), visit(table.path, table.tokens[0], size=PHONE)
    rude.get_by_label("Message").fill("<b>An insult</b>")
    button(rude, "Send").click()
    button(ada.get_by_role("region", name="Chat"), "Rudy").click()
    button(dialog(ada), "Report Rudy").click()
    ada.get_by_label("What happened?").fill("Unkind")
    ada.get_by_role("dialog", name="Report Rudy").get_by_role("button", name="Report Rudy").click()
    expect(ada.get_by_text("The moderators have your report.")).to_be_visible()

    mod = visit("", tables.moderator(server.database_url), size=PHONE)
    mod.get_by_role("link", name="A report is waiting").click()
    mod.get_by_label("Name, username or a table’s link").fill("rudy")
    button(mod, "Find").click()
    expect(mod.get_by_role("heading", name="Latest messages")).to_be_visible()
    report = mod.get_by_role("article", name="Rudy")
    expect(report.locator("mark")).to_have_text("<b>An insult</b>")
    button(report, "Close as acted on").click()
    expect(report).to_contain_text("Report acted on")

    ada.reload()
    expect(ada.get_by_text("A moderator has acted on your report about Rudy")).to_be_visible()
