add_library(overlap_workloads STATIC
    arena.c box_field.c characters.c churn.c cliffs.c dismantle.c herds.c irregular.c one_trigger.c
    projectiles.c rays.c server_tick.c standard.c walkers.c workload.c workloads.c
    ${PROJECT_SOURCE_DIR}/docs/examples/character.c)
target_link_libraries(overlap_workloads PUBLIC overlap_support overlap_static PRIVATE overlap_routed m)
