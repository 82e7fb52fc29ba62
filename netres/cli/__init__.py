"""The `netres` command. Each module imports what its commands need only when they run."""
