"""The built-in Q&A sites, one TOML file each. docs/profiles.md describes the format."""
