overlap_add_test(threads_workers SOURCES test_workers.c)

if(OVERLAP_OPENMP)
    find_package(OpenMP QUIET COMPONENTS C)
endif()
if(TARGET OpenMP::OpenMP_C)
    target_link_libraries(threads_workers PRIVATE OpenMP::OpenMP_C)
    # Sanitizers need far more address space than these tests allow.
    if(UNIX AND NOT OVERLAP_SANITIZE)
        overlap_add_test(threads_host_process SOURCES test_host_process.c LIBRARIES api_fixture)
    endif()
endif()
