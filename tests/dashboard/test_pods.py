import pytest

from tests.support.dashboard import ENTER, LEFT, TAB, Dashboard, with_scripted_agents


@pytest.mark.full
def test_a_new_worktree_can_be_in_kubernetes_once_that_has_an_image(roost):
    roost.configure('kubernetes.runtime_image = "roost:1"')
    with_scripted_agents(roost)
    dashboard = Dashboard(roost)
    dashboard.press("w", "New worktree", "Where")
    dashboard.press(TAB * 9 + LEFT, "Kubernetes")
    dashboard.press(ENTER, "kubernetes.image is empty")
