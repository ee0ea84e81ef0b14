cmake_minimum_required(VERSION 3.18)
project(dispatch C)
find_package(pto 0.1 REQUIRED)

add_executable(demo main.c)
pto_dispatch(demo kernels.c)
if(UNIX)
  target_link_libraries(demo PRIVATE m)
endif()
