# The example server checks its own results.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/examples/server/*.c)
add_executable(example_server ${sources})
target_link_libraries(example_server PRIVATE $<TARGET_NAME_IF_EXISTS:overlap_asserting> overlap_static m)
add_test(NAME example_server COMMAND example_server)
