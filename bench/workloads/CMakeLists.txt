file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(overlap_workloads STATIC ${sources})
target_link_libraries(overlap_workloads PUBLIC overlap_support overlap_static PRIVATE overlap_routed m)
