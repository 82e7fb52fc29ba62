"""Stores every real page, once.

A page that was read is left out only if kept items hold all its content.

    marks, index    fingerprints of sentences, which find the kept pages that may hold a text
    comparing       the steps from those fingerprints to a verdict
    lines, reading  a page as lines, and as pieces of content
    calendars       what a calendar's page shows on any date
    holding         the rule: which pieces do better pages hold?
    review          the same again, for pages that were stored before their text's owner came
    templates       what a URL shows by itself
    doubts          which links may be among a site's endless URLs
    budgets         which of those are requested at all
    earnings        what a sample brings that is worth another request
    options         which links only set an option of the whole site
"""
