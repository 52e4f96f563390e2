file(GLOB sources CONFIGURE_DEPENDS *.c)
set(server ${PROJECT_SOURCE_DIR}/docs/examples/server)
add_library(overlap_workloads STATIC ${sources} ${server}/game.c ${server}/bots.c)
target_link_libraries(overlap_workloads PUBLIC overlap_support overlap_static PRIVATE overlap_routed m)
