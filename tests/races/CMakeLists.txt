# It checks little without ThreadSanitizer, so .ci/races runs it and ctest does not.
if(OVERLAP_OPENMP)
    find_package(OpenMP QUIET COMPONENTS C)
endif()
if(TARGET OpenMP::OpenMP_C)
    find_package(Threads REQUIRED)
    add_executable(share_worlds share_worlds.c)
    target_link_libraries(share_worlds PRIVATE overlap_workloads OpenMP::OpenMP_C Threads::Threads)
endif()
