"""What to crawl."""
