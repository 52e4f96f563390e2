// Small jobs on text.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Drops spaces and tabs from both ends, in place.
char *trim(char *text);

// Whether the path ends with `extension`, such as ".csv", in any letter case and before any ".gz".
bool has_extension(const char *path, const char *extension);

// Where a path that is written in `file` leads, to be freed.
char *path_from(const char *file, const char *written);

// The index of `word` among `count` choices, or -1.
int find_word(const char *word, const char *const *choices, size_t count);

// The fewest insertions, deletions, replacements and swaps of neighbours, ignoring letter case.
// SIZE_MAX if either is too long to be a mistyped word.
size_t edit_distance(const char *a, const char *b);

// Advice to append to a message: `; did you mean "run"?`, or empty if no choice is close.
typedef struct suggestion {
    char text[96];
} suggestion;

suggestion suggest(const char *word, const char *const *choices, size_t count);

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
