"""The commands. docs/commands.md is their manual."""
