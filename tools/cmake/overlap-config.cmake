# find_package(overlap) gives overlap::overlap, which is overlap::shared, and overlap::static.
include("${CMAKE_CURRENT_LIST_DIR}/overlap-targets.cmake")

if(NOT TARGET overlap::overlap)
    add_library(overlap::overlap INTERFACE IMPORTED)
    set_target_properties(overlap::overlap PROPERTIES INTERFACE_LINK_LIBRARIES overlap::shared)
endif()
