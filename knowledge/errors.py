"""The one error that the library raises for anything a user can put right."""


class KnowledgeError(Exception):
    """Bad input or an unusable database. The message names the cause and is fit to show."""
