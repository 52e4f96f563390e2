// Finds where a table starts among titles and comments, and what separates its fields.
#pragma once

#include "formats/csv/mapping.h"
#include "formats/csv/splitter.h"

typedef struct table_start {
    size_t header;    // among the splitter's first lines, or NO_FIELD
    size_t first_row; // if there is no header, or the table is wide
    size_t good_row;  // with no header: the first with no mistake in it
    char header_separator, separator;
} table_start;

bool find_start(splitter *text, const mapping *map, const key_role keys[KEY_COUNT], table_start *found);

// Whether a mapping is enough to read rows of this many fields with no header.
bool serves_without_header(const mapping *map, size_t field_count);

// For a table with columns for each object, of which any may be blank and whose header may have several rows.
// The first row is the first that has a number in the column that all the objects share.
bool find_wide_start(splitter *text, const source *shared, table_start *found);
