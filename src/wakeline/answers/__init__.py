"""Plans, workflows, the briefing and reports."""
