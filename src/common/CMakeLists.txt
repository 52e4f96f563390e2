add_subdirectory(support)
add_subdirectory(library)
add_subdirectory(input)
add_subdirectory(trace)
