"""The parts of a real agent's transcript."""


def parts(roost, session, *kinds):
    return [part for part in roost.json("transcript", session.id) if part["kind"] in kinds]


def said(roost, session, *kinds):
    return [part["text"] for part in parts(roost, session, *kinds)]


def calls(roost, session):
    return [(part["action"], part["state"]) for part in parts(roost, session, "tool")]
