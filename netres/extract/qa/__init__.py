"""Questions and answers: what a page of a Q&A site holds, and where to go from it."""
