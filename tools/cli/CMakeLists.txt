file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(overlap_cli ${sources})
set_target_properties(overlap_cli PROPERTIES OUTPUT_NAME overlap RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(overlap_cli PRIVATE
    overlap_bench overlap_compare overlap_input overlap_pages overlap_support overlap_trace overlap_workloads
    overlap_static deps::jemalloc)
