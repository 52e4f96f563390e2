if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/main.c) # Provisional.
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(overlap_cli ${sources})
set_target_properties(overlap_cli PROPERTIES OUTPUT_NAME overlap RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
foreach(library bench pages compare trace input workloads support)
    target_link_libraries(overlap_cli PRIVATE $<TARGET_NAME_IF_EXISTS:overlap_${library}>)
endforeach()
target_link_libraries(overlap_cli PRIVATE overlap_static deps::jansson deps::xxhash deps::jemalloc m)
