add_subdirectory(workloads)
add_subdirectory(results)
add_subdirectory(peers)
