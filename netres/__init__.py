"""Collect web pages, solved questions and course documents into files and one table."""
