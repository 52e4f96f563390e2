# The library. The other folders here belong to the programs, and the top-level list adds them.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS library/*.c)

if(OVERLAP_OPENMP)
    find_package(OpenMP COMPONENTS C)
    if(NOT OpenMP_C_FOUND)
        message(WARNING "No OpenMP: a world will use one thread unless it is given a scheduler")
    endif()
endif()

function(compile_library target)
    target_sources(${target} PRIVATE ${sources})
    target_include_directories(${target} BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/include library)
    target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:SHELL:-O3>")
    # A host that has no build type gets a release's code, unless its own flags say how to optimise.
    target_compile_definitions(${target} PRIVATE $<$<CONFIG:>:NDEBUG>)
    if(NOT CMAKE_C_FLAGS MATCHES "(^| )-O")
        target_compile_options(${target} PRIVATE "$<$<CONFIG:>:SHELL:-O3>")
    endif()
    set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
        # Strict C11 hides clock_gettime.
        target_compile_definitions(${target} PRIVATE _POSIX_C_SOURCE=200809L)
    endif()
    if(OVERLAP_OPENMP AND OpenMP_C_FOUND)
        target_compile_options(${target} PRIVATE $<TARGET_PROPERTY:OpenMP::OpenMP_C,INTERFACE_COMPILE_OPTIONS>)
        target_include_directories(${target} SYSTEM PRIVATE ${OpenMP_C_INCLUDE_DIRS})
    endif()
endfunction()

add_library(overlap_objects OBJECT)
compile_library(overlap_objects)
# The tests link these objects ahead of the archive, so they run with assertions while the programs do not.
if(OVERLAP_BUILD_TESTS AND NOT OVERLAP_ASSERTIONS AND NOT OVERLAP_SANITIZE)
    add_library(overlap_asserting OBJECT)
    compile_library(overlap_asserting)
    target_compile_options(overlap_asserting PRIVATE -UNDEBUG "SHELL:-O2")
endif()

add_library(overlap_static STATIC $<TARGET_OBJECTS:overlap_objects>)
add_library(overlap_shared SHARED)
if(WIN32)
    # Compiled again, since a program that linked a DLL's objects would export their names itself.
    compile_library(overlap_shared)
    set_target_properties(overlap_shared PROPERTIES DEFINE_SYMBOL OVL_BUILDING_DLL)
    target_compile_definitions(overlap_shared INTERFACE OVL_DLL)
else()
    target_sources(overlap_shared PRIVATE $<TARGET_OBJECTS:overlap_objects>)
endif()
set_target_properties(overlap_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # OpenMP's idle threads outlive dlclose, so their code must stay mapped. And linked with a host's
    # fast-math flags, the library would turn on flush-to-zero in every process that loads it.
    target_link_options(overlap_shared PRIVATE LINKER:-z,nodelete "SHELL:-fno-fast-math -O2")
endif()

foreach(library overlap_static overlap_shared)
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${library} PRIVATE m)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME overlap)
endforeach()

if(OVERLAP_OPENMP AND OpenMP_C_FOUND)
    if(MINGW)
        # The DLL carries the compiler's runtimes, so that it is the only file to ship.
        target_link_options(overlap_shared PRIVATE -static ${OpenMP_C_FLAGS})
    else()
        target_link_libraries(overlap_shared PRIVATE OpenMP::OpenMP_C)
    endif()

    # Once installed, the archive needs the runtime of the compiler that made it, whichever links it.
    list(TRANSFORM OpenMP_C_LIB_NAMES PREPEND -l OUTPUT_VARIABLE runtime)
    if(OpenMP_omp_LIBRARY)
        cmake_path(GET OpenMP_omp_LIBRARY PARENT_PATH runtime_folder)
        list(PREPEND runtime -L${runtime_folder})
    endif()
    set(OVERLAP_OPENMP_RUNTIME ${runtime} PARENT_SCOPE)
    list(TRANSFORM runtime REPLACE ".+" "$<INSTALL_INTERFACE:\\0>")
    target_link_libraries(overlap_static PRIVATE $<BUILD_INTERFACE:OpenMP::OpenMP_C> ${runtime})
endif()

# The installed package has the same names, with overlap::overlap the shared library.
add_library(overlap::static ALIAS overlap_static)
add_library(overlap::shared ALIAS overlap_shared)
if(BUILD_SHARED_LIBS)
    add_library(overlap::overlap ALIAS overlap_shared)
else()
    add_library(overlap::overlap ALIAS overlap_static)
endif()

# A host builds only the one that it links.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT OVERLAP_INSTALL)
    set_target_properties(overlap_objects overlap_static overlap_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
