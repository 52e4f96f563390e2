# What `cmake --install` puts where. Nothing installed names its prefix, so the tree can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set_target_properties(overlap_shared PROPERTIES EXPORT_NAME shared)
set_target_properties(overlap_static PROPERTIES EXPORT_NAME static)
# overlap::headers is for engine modules, which do not link to the library.
add_library(overlap_headers INTERFACE)
set_target_properties(overlap_headers PROPERTIES EXPORT_NAME headers)
install(TARGETS overlap_shared overlap_static overlap_headers
    EXPORT overlap INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/overlap TYPE INCLUDE)

# For find_package(overlap).
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/overlap)
install(EXPORT overlap NAMESPACE overlap:: FILE overlap-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(overlap-config-version.cmake
    VERSION ${PROJECT_VERSION} COMPATIBILITY SameMajorVersion)
install(FILES tools/cmake/overlap-config.cmake ${PROJECT_BINARY_DIR}/overlap-config-version.cmake
    DESTINATION ${package_folder})

# For pkg-config.
file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN OVERLAP_OPENMP_RUNTIME " " pc_openmp)
configure_file(tools/cmake/overlap.pc.in overlap.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/overlap.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET overlap_cli)
    install(TARGETS overlap_cli)
    install(FILES docs/overlap.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
