"""One thin file for each feature. `bot.app` wires them to commands and buttons."""
