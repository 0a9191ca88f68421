add_subdirectory(http)

steward_library(daemon
  PUBLIC steward_actions steward_agents steward_catalog steward_http steward_kafka
  PRIVATE steward_engine steward_ui ${PROMETHEUS_LIBRARY} OpenSSL::Crypto PkgConfig::systemd)
file(GLOB parts CONFIGURE_DEPENDS catalog/*.cc chain/*.cc security/*.cc standby/*.cc upkeep/*.cc)
target_sources(steward_daemon PRIVATE ${parts})
steward_embed(steward_daemon openapi "${CMAKE_CURRENT_SOURCE_DIR}/openapi.yaml")
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS STEWARD_VERSION="${PROJECT_VERSION}")

add_subdirectory(cli)
