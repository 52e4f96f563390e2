add_subdirectory(workloads)
add_subdirectory(results)
add_subdirectory(peers)

find_package(Threads REQUIRED)

add_library(overlap_bench STATIC
    decide/baseline.c decide/tuning.c
    measure/frame_timer.cpp measure/host.c measure/measure.c measure/plan.c measure/replay.c
    measure/session.c measure/suite.c
    present/summaries.c present/table.c)
target_link_libraries(overlap_bench
    PUBLIC overlap_peers overlap_results overlap_workloads
    PRIVATE deps::benchmark deps::csv deps::jemalloc Threads::Threads)

set(build_type $<CONFIG>)
if(OVERLAP_SANITIZE)
    string(APPEND build_type " sanitized")
endif()
set_source_files_properties(measure/host.c PROPERTIES COMPILE_DEFINITIONS "OVERLAP_BUILD_TYPE=\"${build_type}\"")

# The calibration load runs on the same team of threads as the engines.
if(OVERLAP_OPENMP)
    find_package(OpenMP QUIET COMPONENTS C)
    target_link_libraries(overlap_bench PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_C>)
endif()
