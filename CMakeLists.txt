# For add_subdirectory and FetchContent; see docs/install.md. The tests are built by meson.
cmake_minimum_required(VERSION 3.18)

file(STRINGS include/pto/core/version.h version REGEX "define PTO_VERSION_STRING")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(pto VERSION ${version} LANGUAGES C)

# Imported, as it is from find_package, so that a library which links it can be exported.
if(NOT TARGET pto::pto)
  add_library(pto::pto INTERFACE IMPORTED GLOBAL)
  set_target_properties(pto::pto PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/include")
endif()
include(packaging/pto-functions.cmake)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  install(CODE "message(FATAL_ERROR \"meson installs pto, with its CMake package; see docs/install.md\")")
endif()
