// What the tools' tests share: cmocka, scratch files and a check on messages.
#pragma once

#include "support/memory.h"
#include "support/problem.h"
#include "support/text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

// cmocka's `fail` hides the tools' own, and its fail_msg needs it.
#undef fail
#define fail_test(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

// cmocka fixtures: the tests between them run in a new, empty folder.
int enter_scratch(void **state);
int leave_scratch(void **state);

void write_file(const char *path, const char *text);

// Valid until the next call.
const char *file_text(const char *path);

// How many entries the working folder has.
size_t count_files(void);
