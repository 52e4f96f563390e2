find_package(Threads REQUIRED)

add_library(api_fixture STATIC fixture.c crowd.c)
target_link_libraries(api_fixture PUBLIC overlap_static deps::cmocka Threads::Threads m)

foreach(topic arrays bulk callbacks casts changes characters components events float_modes geometries growth handlers
              limits link_limit memory movement past profiler queries query_batches refusals replication rollback scheduler snapshots stepless
              triangles updates)
    overlap_add_test(api_${topic} SOURCES test_${topic}.c LIBRARIES api_fixture)
endforeach()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    overlap_add_test(api_traps SOURCES test_traps.c LIBRARIES api_fixture)
endif()
# Sanitizers need far more address space than this test allows.
if(UNIX AND NOT OVERLAP_SANITIZE)
    overlap_add_test(api_pile_ups SOURCES test_pile_ups.c LIBRARIES api_fixture)
endif()

# The guides' examples are compiled where they stand: the text around them becomes comments.
foreach(page api server)
    set(guide ${PROJECT_SOURCE_DIR}/docs/${page}.md)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${guide})
    file(READ ${guide} examples)
    string(REPLACE "```c" "*/" examples "${examples}")
    string(REPLACE "```" "/*" examples "${examples}")
    file(CONFIGURE OUTPUT ${page}_guide.c CONTENT "/*@examples@*/\n" @ONLY)
    add_library(${page}_guide OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${page}_guide.c)
    target_compile_options(${page}_guide PRIVATE -Wno-missing-prototypes)
endforeach()
