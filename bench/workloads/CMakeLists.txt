file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(overlap_workloads STATIC ${sources} ${PROJECT_SOURCE_DIR}/docs/examples/character.c)
target_link_libraries(overlap_workloads PUBLIC overlap_support overlap_static PRIVATE overlap_routed m)
