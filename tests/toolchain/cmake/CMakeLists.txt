# A user's project, which build_systems.sh configures once for each way to get pto.
cmake_minimum_required(VERSION 3.18)
project(user ${LANGUAGE})

if(WAY STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(pto GIT_REPOSITORY "file://${PTO}" GIT_TAG main)
  FetchContent_MakeAvailable(pto)
elseif(WAY STREQUAL "add_subdirectory")
  add_subdirectory("${PTO}" pto)
else()
  find_package(pto 0.1 REQUIRED)
endif()

add_subdirectory(library)
pto_generate(models little.onnx DISPATCH)
pto_generate(models "large table.onnx" NAME large DISPATCH TARGETS avx2 dotprod OPTIONS --set N=1)
install(TARGETS models EXPORT models)
install(EXPORT models DESTINATION cmake)

add_executable(app main.c)
set_source_files_properties(main.c PROPERTIES LANGUAGE ${LANGUAGE})
pto_generate(app scaled.yaml)
pto_dispatch(app target.c)
target_link_libraries(app models)

cmake_language(EVAL CODE "${MISTAKE}")
