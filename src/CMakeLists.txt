# The link graph is the trust boundary: see docs/architecture.md. tests/boundary_test.cpp asserts it.
add_stage(core USES ICU::uc OpenSSL::Crypto yaml-cpp::yaml-cpp)
add_stage(catalog)
add_stage(plan STAGES catalog)
add_stage(language STAGES plan)
add_stage(net USES CURL::libcurl OpenSSL::Crypto)
add_stage(provider STAGES net)
add_stage(planner STAGES plan provider)
add_stage(analysis STAGES plan)
add_stage(answer STAGES plan analysis)
add_stage(sql)
add_stage(backend STAGES sql USES duckdb)
add_stage(warehouse STAGES backend net USES PostgreSQL::PostgreSQL CURL::libcurl OpenSSL::Crypto)
add_stage(ingest STAGES catalog backend USES ICU::i18n ICU::uc SQLite3::SQLite3 ZLIB::ZLIB pugixml::pugixml zip)
add_stage(demo STAGES backend)
add_stage(modelfile STAGES catalog sql USES yaml-cpp::yaml-cpp)
add_stage(gateway STAGES plan backend)
add_stage(store USES SQLite3::SQLite3)
add_stage(importer USES yaml-cpp::yaml-cpp)
add_stage(workflow STAGES language planner answer ingest modelfile demo gateway warehouse store)
add_stage(tools STAGES workflow importer)
add_stage(mcp STAGES tools USES OpenSSL::Crypto)
add_stage(server STAGES mcp USES httplib::httplib)
add_stage(cli STAGES server USES CLI11::CLI11 edit)

target_include_directories(analysis SYSTEM PRIVATE ${boost_headers})

find_file(english_dictionary en_US.dic PATH_SUFFIXES share/hunspell_dictionaries REQUIRED)
embed_headwords(language ${english_dictionary})
embed_vega(tools)
embed_page(server)

# CLI11 runs once at start and takes half a minute to optimise fully. With no optimising at all, the linker would
# take its slow copies of the standard library's functions for the whole program.
set_source_files_properties(cli/arguments.cpp PROPERTIES
  COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)

add_executable(crossfoot main.cpp)
target_link_libraries(crossfoot PRIVATE cli)
# The loader looks for each symbol in one library after another, and most of the 38,000 are in these two.
target_link_options(crossfoot PRIVATE "LINKER:--push-state,--no-as-needed,${duckdb_LIBRARY},-lstdc++,--pop-state")
set_target_properties(crossfoot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
