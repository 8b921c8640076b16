"""The HTML report shows no secret, in whichever form a call or a result held it."""

import base64

VALUES = [f"Zq8vN2mK{number}pR7wX1cT5yB" for number in range(8)]
HEX = "9f3c" + "07be215ad8" * 2 + "64c1e0b7"
ENCODED = base64.b64encode(f"deploy:{VALUES[0]}".encode()).decode()
COMMANDS = [
    f"deploy --api-key {VALUES[1]}",
    f"mysql -u root -p{VALUES[2]} shop",
    f"curl -u deploy:{VALUES[3]} https://ci.corp.net",
    f"aws configure set aws_secret_access_key {VALUES[4]}",
    f"echo sk-live-{HEX}",
]
RESULTS = [
    f"env:\n- name: DB_PASSWORD\n  value: {VALUES[5]}\n",
    f"data:\n  db: {ENCODED}\nkind: Secret\n",
    f"machine ci.corp.net login deploy password {VALUES[6]}\n",
    f"<password>{VALUES[7]}</password>",
]


def test_the_report_masks_options_pairs_and_manifests(home, tmp_path):
    # Each form has its own value, so that none is masked for having been seen.
    home.shell("; ".join(COMMANDS))
    home.result("\n---\n".join(RESULTS))
    home.acp("ledger", "report", "-o", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "mysql -u root -p[secret:" in page
    assert "login deploy password [secret:" in page
    assert [value for value in (*VALUES, HEX, ENCODED) if value in page] == []
