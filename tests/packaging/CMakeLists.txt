# The scripts here check installs and packages; .ci/packaging runs them. This one needs no install.
add_executable(load_library load_library.c)
target_link_libraries(load_library PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(load_library overlap_shared)
add_test(NAME load_library COMMAND load_library $<TARGET_FILE:overlap_shared>)
