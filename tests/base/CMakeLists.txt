overlap_add_test(base_containers SOURCES test_containers.c)
overlap_add_test(base_workers SOURCES test_workers.c)

if(OVERLAP_OPENMP)
    find_package(OpenMP QUIET COMPONENTS C)
endif()
if(TARGET OpenMP::OpenMP_C)
    target_link_libraries(base_workers PRIVATE OpenMP::OpenMP_C)
    # Sanitizers need far more address space than these tests allow.
    if(UNIX AND NOT OVERLAP_SANITIZE)
        overlap_add_test(base_host_process SOURCES test_host_process.c LIBRARIES api_fixture)
    endif()
endif()
