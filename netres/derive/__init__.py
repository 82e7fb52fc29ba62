"""Records from stored files: main text, metadata, OCR and near-duplicates."""
