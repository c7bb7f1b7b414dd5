"""Turns the workbench's records into the API's shapes: a file for each topic."""
