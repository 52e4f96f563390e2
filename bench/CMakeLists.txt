add_subdirectory(builds)
add_subdirectory(workloads)
add_subdirectory(results)
add_subdirectory(peers)

find_package(Threads REQUIRED)

add_library(overlap_bench STATIC
    decide/baseline.c decide/diagnosis.c decide/paired.c decide/tuning.c
    measure/costs.c measure/frame_timer.cpp measure/host.c measure/ledger.c measure/measure.c measure/plan.c
    measure/replay.c measure/session.c measure/stopwatch.c measure/suite.c measure/timed_replay.c
    measure/timeline.c measure/trails.c
    present/profile_summary.c present/summaries.c present/table.c present/verdicts.c present/warnings.c)
target_link_libraries(overlap_bench
    PUBLIC overlap_loader overlap_peers overlap_results overlap_workloads
    PRIVATE overlap_routed deps::benchmark deps::csv deps::jemalloc Threads::Threads)

set(build_type $<CONFIG>)
if(OVERLAP_SANITIZE)
    string(APPEND build_type " sanitized")
endif()
set_source_files_properties(measure/host.c PROPERTIES COMPILE_DEFINITIONS "OVERLAP_BUILD_TYPE=\"${build_type}\"")
