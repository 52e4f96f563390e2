# Compiler settings for everything in the project. All have directory scope, so none reaches a host.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

add_compile_options(-Wall -Wextra -Wconversion)
if(MINGW)
    # Its isfinite has a branch for floats, and formats are checked against Microsoft's printf and not its own.
    add_compile_options(-Wno-float-conversion -Wno-format)
endif()
if(OVERLAP_WERROR)
    add_compile_options(-Werror)
endif()

# Events are the same everywhere only if each operation is rounded as written. These follow a host's
# own flags, so they win. They are one group because -fno-fast-math resets the other two.
add_compile_options("SHELL:-fno-fast-math -ffp-contract=off -fno-math-errno")

# Left to itself, clang does a division before the test that guards it, which raises SIGFPE in a host that
# traps. gcc does not. Older clangs can be told so only for some processors.
if(CMAKE_C_COMPILER_ID MATCHES "Clang")
    include(CheckCCompilerFlag)
    check_c_compiler_flag("-Werror -ffp-exception-behavior=maytrap" OVERLAP_HAS_MAYTRAP)
    if(OVERLAP_HAS_MAYTRAP)
        add_compile_options($<$<COMPILE_LANGUAGE:C>:-ffp-exception-behavior=maytrap>)
    endif()
endif()

if(OVERLAP_ASSERTIONS OR OVERLAP_SANITIZE)
    add_compile_options(-UNDEBUG)
endif()

if(OVERLAP_SANITIZE)
    add_compile_options(-fsanitize=${OVERLAP_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${OVERLAP_SANITIZE})
endif()

if(OVERLAP_FUZZ)
    if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
        message(FATAL_ERROR "OVERLAP_FUZZ needs clang: configure a new folder with CC=clang CXX=clang++")
    endif()
    add_compile_options(-fsanitize=fuzzer-no-link)
    add_link_options(-fsanitize=fuzzer-no-link)
endif()
