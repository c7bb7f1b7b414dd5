"""The schema as it is now: a file for each topic, with its tables and the questions about them.

Changing a table takes a migration; a test compares the two.
"""

from sqlalchemy import MetaData

metadata = MetaData()
