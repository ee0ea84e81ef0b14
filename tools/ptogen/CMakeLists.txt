# pto_generate adds this folder when a project first needs ptogen.
enable_language(C)
find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(PTO_FYAML IMPORTED_TARGET libfyaml)
  pkg_check_modules(PTO_PROTOBUF IMPORTED_TARGET libprotobuf-c)
endif()
if(NOT PTO_FYAML_FOUND)
  message(FATAL_ERROR "pto_generate: building ptogen needs pkg-config and libfyaml (Debian: libfyaml-dev). "
    "Install them, or set PTO_PTOGEN to a ptogen that is already built.")
endif()
find_program(PTO_PROTOC protoc-c)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(PTO_PROTOBUF_FOUND AND PTO_PROTOC)
  set(schema "${CMAKE_CURRENT_SOURCE_DIR}/import/onnx")
  add_custom_command(OUTPUT onnx.pb-c.c onnx.pb-c.h DEPENDS "${schema}/onnx.proto" VERBATIM
    COMMAND "${PTO_PROTOC}" --proto_path "${schema}" --c_out . onnx.proto)
  add_executable(pto_ptogen ${sources} onnx.pb-c.c onnx.pb-c.h)
  target_compile_definitions(pto_ptogen PRIVATE PTOGEN_ONNX)
  target_include_directories(pto_ptogen PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(pto_ptogen PRIVATE PkgConfig::PTO_PROTOBUF)
else()
  message(STATUS "pto: ptogen will not read ONNX models, as protobuf-c and protoc-c were not both found")
  list(FILTER sources EXCLUDE REGEX "/import/onnx/[^.]*\\.c$")
  add_executable(pto_ptogen ${sources})
endif()

# The project that holds this one may have any flags, and ptogen must not take its -ffast-math.
target_compile_options(pto_ptogen PRIVATE -w -fno-fast-math)
target_link_options(pto_ptogen PRIVATE -fno-fast-math)
target_link_libraries(pto_ptogen PRIVATE pto::pto PkgConfig::PTO_FYAML m)
set_target_properties(pto_ptogen PROPERTIES
  OUTPUT_NAME ptogen C_STANDARD 11 C_EXTENSIONS OFF UNITY_BUILD OFF C_CLANG_TIDY "")
