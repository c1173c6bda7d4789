"""The built site as one book to print: `python -m boostbook.pdf`."""
