"""The settings that exist: the general ones, and those of each part and each harness."""

from roost.agents.registry import CLOUDS, HARNESSES, agent_settings, command_setting
from roost.home import Home
from roost.model.account_settings import ACCOUNTS
from roost.model.autopilot_settings import AUTOPILOT
from roost.model.chain_settings import CHAINS
from roost.model.cloud_settings import CLOUD
from roost.model.dashboard_settings import DASHBOARD
from roost.model.disk_settings import DISK
from roost.model.elsewhere_settings import ELSEWHERE
from roost.model.incarnation_settings import INCARNATIONS
from roost.model.kubernetes_settings import KUBERNETES
from roost.model.minding_settings import MINDING
from roost.model.opening_settings import OPENING
from roost.model.progress_settings import PROGRESS
from roost.model.settings import GENERAL
from roost.model.slack_settings import SLACK
from roost.model.visits import VISIT_MINUTES
from roost.model.workspace_settings import WORKSPACES
from roost.store.settings_file import Inheritance, SettingsFile


def settings_file(home: Home, inherited_by: Inheritance = lambda _: {}) -> SettingsFile:
    return SettingsFile(
        home.settings,
        [
            *GENERAL,
            *PROGRESS,
            *OPENING,
            *WORKSPACES,
            *INCARNATIONS,
            *ACCOUNTS,
            *KUBERNETES,
            *AUTOPILOT,
            *MINDING,
            *CHAINS,
            VISIT_MINUTES,
            *SLACK,
            *CLOUD,
            *(setting for cloud in CLOUDS.values() for setting in cloud.settings),
            *ELSEWHERE,
            *DASHBOARD,
            *DISK,
            *map(command_setting, HARNESSES.values()),
        ],
        agent_settings,
        inherited_by,
    )
