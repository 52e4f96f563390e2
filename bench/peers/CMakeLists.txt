option(OVERLAP_PEERS "Build adapters to Jolt, Bullet and Embree, if they are found" ON)

add_library(overlap_peers STATIC load_peer.c peer_world.c)
target_link_libraries(overlap_peers PUBLIC overlap_support PRIVATE overlap_static ${CMAKE_DL_LIBS} m)

if(NOT OVERLAP_PEERS)
    return()
endif()

# load_peer.c looks here, starting from the program's own folder.
set(peer_folder lib/overlap)

function(overlap_add_peer name)
    add_library(overlap_${name} MODULE ${name}.cpp)
    set_target_properties(overlap_${name} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${peer_folder}
        CXX_VISIBILITY_PRESET hidden INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
    add_dependencies(overlap_peers overlap_${name})
    if(OVERLAP_INSTALL)
        install(TARGETS overlap_${name} LIBRARY DESTINATION ${peer_folder} COMPONENT peers)
    endif()
    message(STATUS "Benchmark peer: ${name}")
endfunction()

if(OVERLAP_OPENMP)
    find_package(OpenMP QUIET COMPONENTS CXX)
    set(peer_threads $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
endif()

find_package(Jolt CONFIG QUIET)
if(Jolt_FOUND)
    overlap_add_peer(jolt)
    target_sources(overlap_jolt PRIVATE jolt_walks.cpp)
    target_link_libraries(overlap_jolt PRIVATE Jolt::Jolt ${peer_threads})

    # Jolt's package picks definitions by our build type, but they must match its own.
    get_target_property(configurations Jolt::Jolt IMPORTED_CONFIGURATIONS)
    if(configurations STREQUAL "DISTRIBUTION")
        get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
        list(FILTER definitions EXCLUDE REGEX "[<>]")
        set_property(TARGET Jolt::Jolt PROPERTY INTERFACE_COMPILE_DEFINITIONS ${definitions} NDEBUG)
    endif()

    # A conda prefix has a libgomp and a libstdc++ of its own, so Jolt is copied out of it.
    get_target_property(type Jolt::Jolt TYPE)
    if(type STREQUAL "SHARED_LIBRARY")
        add_custom_command(TARGET overlap_jolt POST_BUILD
            COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_SONAME_FILE:Jolt::Jolt> $<TARGET_FILE_DIR:overlap_jolt>)
        if(OVERLAP_INSTALL)
            install(IMPORTED_RUNTIME_ARTIFACTS Jolt::Jolt LIBRARY DESTINATION ${peer_folder} COMPONENT peers)
        endif()
    endif()
endif()

find_package(Bullet QUIET)
if(BULLET_FOUND)
    overlap_add_peer(bullet)
    target_include_directories(overlap_bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
    target_link_libraries(overlap_bullet PRIVATE ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
endif()

find_package(embree 3 CONFIG QUIET)
if(embree_FOUND)
    overlap_add_peer(embree)
    target_link_libraries(overlap_embree PRIVATE embree ${peer_threads})
endif()
