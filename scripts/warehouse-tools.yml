# The servers that `./dev test all` starts.
name: crossfoot-warehouses
channels:
  - conda-forge
  - nodefaults
dependencies:
  - postgresql=18.6
  - trino-server=434
  - python=3.13
  - pip
  - pip:
      - local-bigquery==0.4.0
      - duckdb==2.0.1
      - sqlglot==30.41.0
