"""The studio: a local page for looking, growing, designing and searching."""
