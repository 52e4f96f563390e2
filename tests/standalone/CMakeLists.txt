# The checks that need nothing but libc, so that a bare cross compiler will do.
cmake_minimum_required(VERSION 3.21)
project(standalone LANGUAGES C)

# The tests' own lists find their files through this.
cmake_path(SET PROJECT_SOURCE_DIR NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
set(root ${PROJECT_SOURCE_DIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_subdirectory(${root} overlap)

include(${root}/tools/cmake/compiler.cmake)
add_compile_definitions(_GNU_SOURCE)
include_directories(${root} ${root}/include ${root}/src ${root}/src/library)

file(GLOB workloads CONFIGURE_DEPENDS ${root}/bench/workloads/*.c)
list(APPEND workloads ${root}/docs/examples/server/game.c ${root}/docs/examples/server/bots.c)
set(support memory.c numbers.c problem.c text.c)
list(TRANSFORM support PREPEND ${root}/src/support/)
add_executable(digests ../determinism/digests.c linked_build.c ${workloads} ${support})
target_link_libraries(digests PRIVATE $<IF:$<BOOL:${WIN32}>,overlap::shared,overlap::static> m)

if(WIN32)
    enable_testing()
    add_subdirectory(../windows windows)
else()
    file(GLOB model CONFIGURE_DEPENDS ${root}/tests/model/*.c)
    list(FILTER model EXCLUDE REGEX "/test_[^/]*$")
    add_executable(random_worlds ${model})
    target_link_libraries(random_worlds PRIVATE overlap::static m)
    add_executable(play_files ../library/serial/play_files.c)
    target_link_libraries(play_files PRIVATE overlap::static)
endif()
