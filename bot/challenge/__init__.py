"""Challenge mode: its rules, its store, and the host that runs rounds in chats."""
