"""Model servers that follow a script, so that the real agent CLIs run with no model and no key."""
