# Only the build that tests/fuzz/run makes can link these; in the others they are there to be linted.
add_executable(message_fuzzer message_fuzzer.cc)
target_link_libraries(message_fuzzer PRIVATE steward_protocol simdjson::simdjson)
target_link_options(message_fuzzer PRIVATE -fsanitize=fuzzer)

add_executable(sql_fuzzer sql_fuzzer.cc)
target_link_libraries(sql_fuzzer PRIVATE steward_sql)
target_link_options(sql_fuzzer PRIVATE -fsanitize=fuzzer)

add_executable(parser_fuzzer parser_fuzzer.cc byte_targets.cc file_targets.cc)
target_link_libraries(parser_fuzzer PRIVATE steward_daemon steward_engine)
target_link_options(parser_fuzzer PRIVATE -fsanitize=fuzzer)
