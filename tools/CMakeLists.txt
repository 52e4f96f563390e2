overlap_add_existing(*/CMakeLists.txt)
