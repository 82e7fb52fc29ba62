"""Plain functions over the catalog."""
