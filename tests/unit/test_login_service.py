import plistlib

from roost.client.login_service import service_for
from roost.home import Home


def test_launchd_leaves_the_agents_running(tmp_path):
    service = service_for(Home(str(tmp_path / "a & <b>")), "darwin")
    agent = plistlib.loads(service.content)
    assert (agent["RunAtLoad"], agent["AbandonProcessGroup"]) == (True, True)
    assert agent["EnvironmentVariables"]["ROOST_HOME"] == str(tmp_path / "a & <b>")
    assert service.file.name == f"{agent['Label']}.plist"


def test_a_home_stays_text_in_a_systemd_unit():
    unit = service_for(Home('/no/100% "a"\\\nExecStart=x'), "linux").content.decode()
    assert r'Environment="ROOST_HOME=/no/100%% \"a\"\\\nExecStart=x"' in unit.splitlines()
