"""People and organizations. tests/team/test_people.py has what keeps an owner within their own."""

from tests.team.rules import OPERATE, ORGANIZATION, OWN, PUBLIC

RULES = {
    "get_me": OWN,
    "rename_me": OWN({"name": "not a name"}),
    "list_people": OWN,
    "set_role": ORGANIZATION({"role": "member"}, at={"person": "local"}),
    "remove_person": ORGANIZATION(at={"person": "local"}),
    "offer_recovery": OPERATE({}, at={"person": "local"}),
    "list_invitations": ORGANIZATION,
    "create_invitation": ORGANIZATION({}),
    "revoke_invitation": ORGANIZATION(at={"invitation_id": "any"}),
    "preview_invitation": PUBLIC({"secret": "wrong"}),
    "accept_invitation": PUBLIC({"secret": "wrong"}),
    "list_organizations": OWN,
    "create_organization": OPERATE({"name": "mine"}),
    "rename_organization": OPERATE({"name": "mine"}, at={"organization": "team"}),
    "read_audit_log": ORGANIZATION,
}
