"""Real site software on loopback, each with the same 20 articles and 3 PDFs."""
