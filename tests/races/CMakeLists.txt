# It checks little without ThreadSanitizer, so .ci/races runs it and ctest does not.
find_package(Threads REQUIRED)
add_executable(share_worlds share_worlds.c)
target_link_libraries(share_worlds PRIVATE overlap_workloads Threads::Threads)
