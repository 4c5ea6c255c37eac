"""The commands that measure win rates and speed."""
