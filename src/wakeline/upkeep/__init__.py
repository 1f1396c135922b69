"""Looking after a memory as a whole: archive, restore, export, checks and diagnostics."""
