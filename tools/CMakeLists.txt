add_subdirectory(compare)
add_subdirectory(convert)
add_subdirectory(pages)
add_subdirectory(cli)
