"""Recognise kinds of data, and say what their fields usually do with them. choosing.py lists them."""
