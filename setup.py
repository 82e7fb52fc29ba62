"""scrapyd-deploy builds its egg through this file. pyproject.toml describes the project."""

from setuptools import setup

setup()
