"""What the tests of reviews share."""


def numbered(count):
    return "".join(f"line {number}\n" for number in range(1, count + 1))


def turn(roost, session, steps):
    """Give the scripted agent a message, and wait for the checkpoint at the end of its turn."""
    last = roost.client.events()[-1]["number"]
    roost.client.send(session["id"], steps)
    delivered = roost.event(session, lambda event: event["type"] == "message.delivered", last)
    roost.event(session, lambda event: event["data"].get("reason") == "turn", delivered["number"])


def heard(roost, session):
    """The messages in its transcript."""
    return [part["text"] for part in roost.client.transcript(session["id"]) if part["kind"] == "user"]
