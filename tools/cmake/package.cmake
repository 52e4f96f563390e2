# `cpack` makes one .deb of the install, with the dependencies that dpkg-shlibdeps finds.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
set(CPACK_PACKAGE_CONTACT "Overlap maintainers" CACHE STRING "The .deb's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION "A C library that tracks which shapes overlap, in one deterministic order,
and a command line that runs, times and compares scenes.")
set(CPACK_STRIP_FILES ON)

# Everything but the `peers` component: Debian has no Jolt, and a server should not have to carry Bullet.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} overlap Unspecified /)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)

include(CPack)
