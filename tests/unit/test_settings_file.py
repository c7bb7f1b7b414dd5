import pytest

from roost.model.setting_types import harness_command_setting
from roost.model.settings import UNDO_DAYS
from roost.store.settings_file import SettingsFile

COMMAND = harness_command_setting("claude", ["claude"])
TEXT = '# Mine\n[undo]\ndays = 7.5\n\n[harness.claude]\ncommand = "café --verbose"\n'
VARIANTS = {
    "a mark": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "carriage returns": TEXT.replace("\n", "\r").encode(),
    "no-break spaces": TEXT.replace(" ", "\u00a0").encode(),
    "a quoted number": TEXT.replace("7.5", '"7.5"').encode(),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_however_it_is_saved(variant, tmp_path):
    path = tmp_path / "settings.toml"
    path.write_bytes(VARIANTS[variant])
    settings = SettingsFile(str(path), [UNDO_DAYS, COMMAND]).checked()
    assert (settings[UNDO_DAYS], settings[COMMAND]) == (7.5, "café --verbose")
