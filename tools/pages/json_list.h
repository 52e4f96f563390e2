// The items of a JSON array, as text without its brackets. Numbers are rounded to keep the page small.
#pragma once

#include "support/memory.h"

#include <overlap/types.h>

typedef ARRAY(char) json_list;

// A comma comes first, unless the list is empty or has just opened an inner array.
void append_number(json_list *list, double value);

// These round to `steps` to the unit.
void append_rounded(json_list *list, double value, double steps);
void append_vector(json_list *list, ovl_vec3 vector, double steps);

// Appends text as it is.
void append_text(json_list *list, const char *text);
