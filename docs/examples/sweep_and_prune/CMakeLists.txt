# An engine module, as a project of its own. Copy this folder to start one.
cmake_minimum_required(VERSION 3.21)
project(sweep_and_prune LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

find_package(overlap REQUIRED)

add_library(sweep_and_prune MODULE sweep_and_prune.c)
set_target_properties(sweep_and_prune PROPERTIES PREFIX "")
target_link_libraries(sweep_and_prune PRIVATE overlap::headers)
