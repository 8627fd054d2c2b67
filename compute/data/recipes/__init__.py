"""Recognise kinds of data, and say what their fields do with them. choosing.py lists them."""
