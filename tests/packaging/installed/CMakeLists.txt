# A program that uses the installed package. The checks supply example.c from the README.
cmake_minimum_required(VERSION 3.21)
project(installed LANGUAGES C)

find_package(overlap 0.2 REQUIRED)

add_executable(with_shared example.c)
target_link_libraries(with_shared PRIVATE overlap::overlap)

add_executable(with_static example.c)
target_link_libraries(with_static PRIVATE overlap::static)
