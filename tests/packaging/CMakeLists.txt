# The scripts here check installs and packages; .ci/packaging runs them. This one needs no install.
add_executable(load_library load_library.c)
target_link_libraries(load_library PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(load_library overlap_shared)
add_test(NAME load_library COMMAND load_library $<TARGET_FILE:overlap_shared>)

# LeakSanitizer 14 crashes on its own guess at where a loaded library's thread-local storage lies.
set_tests_properties(load_library PROPERTIES ENVIRONMENT ASAN_OPTIONS=intercept_tls_get_addr=0)
