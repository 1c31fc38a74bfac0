"""From tables of judgments to models and structure."""
