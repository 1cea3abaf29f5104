# Everything that building, running and testing need. The linters are in scripts/lint-tools.yml.
name: crossfoot
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=16.2.0
  - sysroot_linux-64=2.34
  - cmake=4.4.4
  - ninja=1.13.2
  - nodejs=26.10.0
  - libduckdb=1.5.1
  - duckdb-cli=1.5.1
  - libsqlite=3.54.1
  - openssl=3.6.5
  - libcurl=8.23.0
  - libpq=18.6
  - icu=78.3
  - zlib=1.3.2
  - libzip=1.12.1
  - pugixml=1.15
  - yaml-cpp=0.8.0
  - libboost-headers=1.91.0
  - nlohmann_json=3.12.0
  - cli11=2.7.2
  - libedit=3.1.20260512
  - aoo-mozilla-en-dict-us=2024.03.01
  - gtest=1.18.0
  - cpp-httplib=0.43.2
