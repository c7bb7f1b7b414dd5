"""What each person has connected."""

from tests.team.rules import HIDDEN, OWN

RULES = {
    "get_account": OWN,
    "connect_provider": OWN({"name": "anthropic", "secret": "sk-of-my-own"}),
    "remove_provider": OWN(name="anthropic"),
    "set_git_author": OWN({"author": "Me <me@example.test>"}),
    "make_ssh_key": OWN,
    "remove_ssh_key": OWN,
    "set_git_token": OWN({"host": "git.example.test", "token": "of-my-own"}),
    "remove_git_token": OWN(host="git.example.test"),
    "add_dotfiles": OWN({"files": [{"path": ".vimrc", "content": ""}]}),
    "remove_dotfiles": OWN(path=".vimrc"),
    "share_vault": HIDDEN({"shared": True}, at={"name": "{vault}"}),
}
