// Users' text, printed so that a terminal shows it and does not obey it.
#pragma once

#include "compare/event.h"

#include <stdio.h>

// Controls, line separators and changes of direction become \uXXXX.
void print_text(FILE *out, const char *text);

// The same in quotes, as a JSON string.
void print_id(FILE *out, const char *id);

// `"hero" and "door"`, or `"hero"`.
void print_subjects(FILE *out, const id_table *ids, const event *told);

// "1 frame", "1,024 frames".
void print_count(FILE *out, int64_t count, const char *noun);

// "begin,end", as --events takes them.
void print_kinds(FILE *out, unsigned kinds);
