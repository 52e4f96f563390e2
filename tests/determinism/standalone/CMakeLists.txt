# The two programs that print digests, with no dependency but libc, so that a bare cross compiler will do.
cmake_minimum_required(VERSION 3.21)
project(digests LANGUAGES C)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
add_subdirectory(${root} overlap)

include(${root}/tools/cmake/compiler.cmake)
add_compile_definitions(_GNU_SOURCE)
include_directories(${root} ${root}/src/common ${root}/src)
link_libraries(overlap::static m)

file(GLOB workloads CONFIGURE_DEPENDS ${root}/bench/workloads/*.c)
set(support memory.c numbers.c problem.c text.c)
list(TRANSFORM support PREPEND ${root}/src/common/support/)
add_executable(digests ../digests.c ${workloads} ${support})

file(GLOB model CONFIGURE_DEPENDS ${root}/tests/model/*.c)
list(FILTER model EXCLUDE REGEX "/test_[^/]*$")
add_executable(random_worlds ${model})
