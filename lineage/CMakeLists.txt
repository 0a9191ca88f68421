steward_library(lineage
  PUBLIC steward_base steward_protocol steward_sql
  PRIVATE Boost::headers PkgConfig::re2 simdjson::simdjson)
