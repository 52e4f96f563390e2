add_library(overlap_workloads STATIC
    box_field.c characters.c churn.c dismantle.c irregular.c one_trigger.c projectiles.c standard.c
    walkers.c workload.c workloads.c)
target_link_libraries(overlap_workloads PUBLIC overlap_support overlap_static PRIVATE m)
