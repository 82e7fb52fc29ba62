"""What to fetch next and when: the contract in `base`, kept by `local` and by `redis`."""
