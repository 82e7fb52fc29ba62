"""Where items come from besides live sites: dumps, web archives and the Wayback Machine."""
