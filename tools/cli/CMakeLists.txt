file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(overlap_cli ${sources})
set_target_properties(overlap_cli PROPERTIES OUTPUT_NAME overlap RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(overlap_cli PRIVATE
    overlap_bench overlap_compare overlap_convert overlap_input overlap_pages overlap_support overlap_trace
    overlap_workloads overlap_static deps::jemalloc)

# `bench --against` loads the shared library, from where it is installed or else from where it is built.
include(GNUInstallDirs)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(shared_name $<TARGET_FILE_NAME:overlap_shared>)
set_property(SOURCE bench_compare.c PROPERTY COMPILE_DEFINITIONS
    OVERLAP_INSTALLED_LIBRARY="${to_libraries}/${shared_name}" OVERLAP_BUILT_LIBRARY="../src/${shared_name}")
add_dependencies(overlap_cli overlap_shared)
