steward_library(http PUBLIC steward_base PRIVATE Boost::headers OpenSSL::SSL ZLIB::ZLIB)
if(STEWARD_SANITIZE STREQUAL "thread")
  # g++ warns that the sanitizer cannot see Asio's fences.
  target_compile_options(steward_http PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
endif()
