import re


def test_a_player_reports_another_and_a_moderator_closes_the_report(citadels, server):
    rude, mod = "--token-file rude", "--token-file mod"
    ids = {}
    for name, flag in ("Ada", ""), ("Rudolpho", rude), ("Mod", mod):
        citadels(f"play --name {name} --crown 1 {flag}")
        ids[name] = citadels(f"player show {flag}").out.split("Id:")[1].split()[0]
    citadels(f"admin appoint {ids['Mod']} --database-url '{server.database_url}'")
    assert ids["Rudolpho"] in citadels(f"admin find rudolph {mod}").out

    assert "have your report" in citadels(f"report {ids['Rudolpho']} Unkind").out
    listed = citadels(f"admin reports --player {ids['Rudolpho']} {mod}").out
    assert "Ada wrote: Unkind" in listed
    number = re.match(r"Report (\d+), open", listed)[1]
    assert "--acted-on or --dismiss" in citadels(f"admin close {number} {mod}").err
    assert "is dismissed" in citadels(f"admin close {number} --dismiss {mod}").out
    assert re.search("Rudolpho +dismissed", citadels("report").out)
    assert "Joined" in citadels(f"admin show {ids['Rudolpho']} {mod}").out
