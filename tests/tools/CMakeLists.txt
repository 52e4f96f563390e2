add_subdirectory(cli)
add_subdirectory(compare)
add_subdirectory(pages)
