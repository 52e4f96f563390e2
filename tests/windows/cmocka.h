// As much of cmocka as the library's tests use, since Debian has none for mingw-w64. The first failure ends
// the program. Only the file that has main may call skip().
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define print_error(...) fprintf(stderr, __VA_ARGS__)
#define print_message(...) printf(__VA_ARGS__)
#define _fail(file, line) check_assertion(false, "fail()", file, line)
#define fail() _fail(__FILE__, __LINE__)
#define fail_msg(...) (print_error(__VA_ARGS__), fail())
#define skip() longjmp(*skip_target(), 1)
#define test_malloc malloc
#define test_free free

#define assert_true(value) check_assertion(value, #value, __FILE__, __LINE__)
#define assert_false(value) assert_true(!(value))
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_ptr_not_equal(a, b) assert_true((const void *)(a) != (const void *)(b))
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_in_range(value, least, most) assert_true(is_within(value, least, most))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_string_not_equal(a, b) assert_true(strcmp(a, b) != 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_memory_not_equal(a, b, size) assert_true(memcmp(a, b, size) != 0)

typedef int test_fixture(void **state);

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
    test_fixture *setup, *teardown;
    void *state;
};

// clang-format off
#define cmocka_unit_test(test) {#test, test, NULL, NULL, NULL}
#define cmocka_unit_test_prestate(test, state) {#test, test, NULL, NULL, state}
#define cmocka_unit_test_setup_teardown(test, setup, teardown) {#test, test, setup, teardown, NULL}
// clang-format on

#define cmocka_run_group_tests(tests, setup, teardown) \
    run_test_group(tests, sizeof(tests) / sizeof *(tests), setup, teardown)

static inline void check_assertion(bool holds, const char *text, const char *file, int line)
{
    if (holds)
        return;
    print_error("%s:%d: failed: %s\n", file, line, text);
    exit(EXIT_FAILURE);
}

static inline bool is_within(uintmax_t value, uintmax_t least, uintmax_t most)
{
    return least <= value && value <= most;
}

static inline jmp_buf *skip_target(void)
{
    static jmp_buf target;
    return &target;
}

// Returns false if the test skipped itself.
static inline bool run_test(const struct CMUnitTest *test, void **state)
{
    if (setjmp(*skip_target()))
        return false;
    test->run(state);
    return true;
}

static inline int run_test_group(const struct CMUnitTest *tests, size_t count, test_fixture *setup,
                                 test_fixture *teardown)
{
    void *group_state = NULL;
    assert_true(!setup || setup(&group_state) == 0);
    for (const struct CMUnitTest *test = tests; test < tests + count; test++) {
        print_error("[ RUN      ] %s\n", test->name);
        void *state = group_state ? group_state : test->state;
        assert_true(!test->setup || test->setup(&state) == 0);
        bool finished = run_test(test, &state);
        assert_true(!test->teardown || test->teardown(&state) == 0);
        print_error("[ %s ] %s\n", finished ? "      OK" : " SKIPPED", test->name);
    }
    return teardown ? teardown(&group_state) : 0;
}
