"""What happens to an item: download, keyword, files, database."""
