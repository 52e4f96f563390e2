# What the command line and the tests link, each as deps::NAME. The library needs none of it.

find_package(PkgConfig REQUIRED)

function(overlap_dependency name module)
    pkg_check_modules(overlap_${name} REQUIRED IMPORTED_TARGET ${module})
    add_library(deps::${name} ALIAS PkgConfig::overlap_${name})
endfunction()

overlap_dependency(jansson jansson)
overlap_dependency(xxhash libxxhash>=0.8)
overlap_dependency(zlib zlib)
overlap_dependency(benchmark benchmark)
if(OVERLAP_BUILD_TESTS)
    overlap_dependency(cmocka cmocka)
endif()

# libcsv has no pkg-config file.
find_path(OVERLAP_CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(OVERLAP_CSV_LIBRARY csv REQUIRED)
add_library(deps::csv UNKNOWN IMPORTED)
set_target_properties(deps::csv PROPERTIES
    IMPORTED_LOCATION ${OVERLAP_CSV_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${OVERLAP_CSV_INCLUDE_DIR})

# Sanitizers bring their own malloc. Without jemalloc the target is empty, so it can always be linked.
if(OVERLAP_JEMALLOC AND NOT OVERLAP_SANITIZE)
    overlap_dependency(jemalloc jemalloc)
    target_compile_definitions(PkgConfig::overlap_jemalloc INTERFACE OVERLAP_HAVE_JEMALLOC)
else()
    add_library(deps::jemalloc INTERFACE IMPORTED)
endif()

# Where tools/scripts/install-peers puts Jolt. Through the glob, an existing build notices its arrival.
file(GLOB installed_peers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/build-peers/lib/cmake/*)
if(installed_peers)
    list(APPEND CMAKE_PREFIX_PATH ${PROJECT_SOURCE_DIR}/build-peers)
endif()
