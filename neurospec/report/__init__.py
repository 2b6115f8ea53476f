"""Results as people and programs read them: terminal text, JSON, Markdown and HTML."""
