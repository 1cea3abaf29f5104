# What the benchmark runs on. MetricFlow is in peers/requirements.txt, and Malloy and Cube in scripts/bench.sh.
name: crossfoot-bench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13.16
  - pip=26.2.1
  - time=1.9
  - wrk=4.2.0
