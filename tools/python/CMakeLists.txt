# The Python package's extension, with the library inside it. pip configures this folder: see pyproject.toml.
cmake_minimum_required(VERSION 3.21)
project(overlap_python LANGUAGES C)

add_subdirectory(../.. library)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB headers ../../include/overlap/*.h *.h)
add_custom_command(OUTPUT extension.c DEPENDS write_extension.py ${headers}
    COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/write_extension.py extension.c)

Python_add_library(_extension MODULE WITH_SOABI extension.c)
target_link_libraries(_extension PRIVATE overlap::static)
install(TARGETS _extension DESTINATION overlap)
