"""The benchmark. `./dev bench` runs it."""
