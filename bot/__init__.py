"""What people talk to: the `ghigliottina` command and the Telegram bot."""
