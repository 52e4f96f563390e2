// Which column plays which role, as an option such as --columns gives it: ROLE=COLUMN,...
#pragma once

#include "support/problem.h"

#include <stddef.h>

#define NO_FIELD SIZE_MAX

enum {
    MAX_ROLES = 24,
    KEY_COUNT = 4
};

// A role that every row has. With no header and no mapping, the keys are the four columns, in order.
typedef struct key_role {
    size_t role;
    bool is_number;
} key_role;

// Where to look for a column: by position if it has one, or else by heading.
typedef struct source {
    const char *heading;
    size_t position; // from 0, or NO_FIELD
    bool chosen;     // by the option
    bool refused;    // by ROLE=none
} source;

// In a suggestion, a column that the user must fill in.
static inline source any_column(void)
{
    return (source){"COLUMN", NO_FIELD, .chosen = true};
}

// A copy may be edited to suggest another mapping, and is valid as long as the original.
typedef struct mapping {
    const char *option;
    const char *const *roles;
    size_t role_count;
    source sources[MAX_ROLES];
    size_t repeat; // how many columns on the next object is, in a wide table; otherwise 0
    char *text;    // the headings point into it
} mapping;

// Fill in the first three fields and `repeat` beforehand, and free `text` afterwards. `typed` may be null.
bool parse_mapping(mapping *map, const char *typed, problem *why);

// A heading, or a position from 1.
bool parse_source(const char *text, const char *option, source *parsed, problem *why);

// Makes it as if the option had not named the role.
void forget_role(mapping *map, size_t role);

// Adds the whole option to a message, as it would be typed.
void append_mapping(problem *message, const mapping *map);
