"""Vaults that an organization shares, in a sandbox and in a place whose files are elsewhere."""

import pytest

from tests.e2e.test_places import place  # noqa: F401 - a fixture
from tests.support.own_work import printed, refusal
from tests.support.repos import write
from tests.support.team import add_person, store
from tests.support.vaults import folder_vault

pytestmark = pytest.mark.full


def names_for(person):
    return {each["name"]: each["shared_by"] for each in person.ok("GET", "/vaults")}


@pytest.mark.parametrize("place", ["apart"], indirect=True)
def test_a_shared_vault_is_read_by_the_organization_in_place_or_as_a_copy(roost, place):  # noqa: F811
    folder = folder_vault(roost, files={"style.md": "Be brief.\n", "old/a.md": "Old\n", ".git/config": ""})
    write(roost.scratch, {"private/letter.txt": "Dear Wren"})
    (folder / "letter").symlink_to(roost.scratch / "private/letter.txt")
    (folder / "letters").symlink_to(roost.scratch / "private")
    roost.ok("adopt")
    store(roost, "UPDATE projects SET shared_with = 'local'")
    notes = {"scope": {"vaults": ["notes"]}}
    with add_person(roost, "ada") as ada, add_person(roost, "eve", organization="other") as eve:
        assert names_for(ada) == {"prompt-templates": None}
        roost.ok("vault", "share", "notes")
        assert "shared by you" in roost.ok("vault").stdout
        assert names_for(ada)["notes"]
        assert "notes" not in names_for(eve)

        assert printed(ada, f"cat {folder}/style.md; touch {folder}/x 2>/dev/null", **notes) == "Be brief.\n"
        assert not (folder / "x").exists()
        to_edit = {
            "project": "app",
            "place": "sandbox",
            "arguments": ["true"],
            "scope": {"editable": ["notes"]},
        }
        assert "can only read it" in refusal(ada, "POST", "/sessions", to_edit)
        assert "can only read it" in refusal(ada, "DELETE", "/vaults/notes")
        assert "can only read it" in refusal(ada, "POST", "/vaults/notes/sharing", {"shared": False})

        listing = "cd ~/vaults/notes && grep -r . | sort"
        assert printed(ada, listing, name="w", place=place, **notes) == "old/a.md:Old\nstyle.md:Be brief.\n"
        (folder / "old/a.md").unlink()
        write(folder, {"style.md": "Be kind.\n"})
        assert printed(ada, listing, worktree="w", place=place, **notes) == "style.md:Be kind.\n"
        told = roost.ok("run", "--place", place, "--vault", "notes", "true").stderr
        assert "The copy of the vault notes lacks letter, letters." in told

        roost.ok("vault", "share", "notes", "--off")
        assert "notes" not in names_for(ada)
