"""Each module is one part of the benchmark, with a `run` that takes the settings and yields its verdicts."""
