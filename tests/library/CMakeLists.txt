foreach(folder base threads narrowphase broadphase step serial api)
    add_subdirectory(${folder})
endforeach()
