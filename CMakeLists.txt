# For FetchContent and add_subdirectory. Meson builds the tools and the tests, and installs.
cmake_minimum_required(VERSION 3.16)
project(tenon LANGUAGES CXX)

set(tenon_INCLUDE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/include")
include(include/tenon-targets.cmake)
