foreach(folder base threads narrowphase broadphase character step serial api)
    add_subdirectory(${folder})
endforeach()
