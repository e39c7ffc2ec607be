"""The notices that a report causes."""


async def test_moderators_are_told_of_reports_and_the_reporter_of_its_end(
    ann, ben, eve, push, appoint
):
    await appoint(eve)
    moderator, reporter = await push.subscribed(eve), await push.subscribed(ann)
    await ann.Report(player_id=ben.id)
    assert (await moderator.until(1))["url"] == "#/admin"
    await eve.CloseReport(report_id=(await eve.ListReports()).reports[0].id)
    assert (await reporter.until(1))["body"] == "A moderator has closed your report."
