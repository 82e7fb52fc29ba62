"""Tells a page from what stands in its place: an empty shell, a login form, a captcha, a challenge.

An ordinary page may hold any of these as a part, so each test asks how much else the page says.
"""
