"""Problem sheets for the six weeks, with fresh numbers: `python -m boostbook.problems`."""
