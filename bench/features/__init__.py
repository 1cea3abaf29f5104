"""The features, as scenarios: each takes a size and gives the seconds of a feature through an interface."""

Timings = dict[tuple[str, str], float]
