"""`netres serve`: a JSON API over crawl/ and reports/, and the static pages that read it."""
