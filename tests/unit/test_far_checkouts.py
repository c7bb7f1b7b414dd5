import pytest

from roost.model.errors import Invalid
from roost.model.far_checkouts import FarCheckout, far_checkout


@pytest.mark.parametrize("url", ["git@example.com:team/app.git", "https://example.com:8443/team/app"])
def test_it_is_read_as_it_was_written(url):
    checkout = FarCheckout(url, "fix/#12", "api/a:b#c")
    assert far_checkout(str(checkout)) == checkout
    assert far_checkout(url) == FarCheckout(url)


@pytest.mark.parametrize("folder", [None, "", "/srv/app", "/srv/a:b#c", "file:///srv/app"])
def test_a_folder_on_the_server_is_none(folder):
    assert far_checkout(folder) is None


def test_its_subfolder_stays_inside():
    assert far_checkout("example.com:app#:/api").subfolder == "api"
    with pytest.raises(Invalid):
        far_checkout("example.com:app#main:api/../..")
