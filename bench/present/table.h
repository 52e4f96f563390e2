// A table of text, written for a terminal, as Markdown or as CSV.
#pragma once

#include "support/memory.h"

#include <stdbool.h>
#include <stdio.h>

typedef enum table_style {
    STYLE_PLAIN,
    STYLE_MARKDOWN,
    STYLE_CSV
} table_style;

typedef struct table_cell {
    const char *heading;
    char *text;
    bool is_number;
} table_cell;

// Start from zeros. Every row gives the same cells in the same order. Except in CSV, a column that is
// empty throughout is left out.
typedef struct table {
    ARRAY(table_cell) cells;
    size_t columns;
} table;

// Text from anywhere: no style lets it act as markup, a formula or a terminal's control code.
void add_text(table *grid, const char *heading, const char *text);

// Empty unless `value` is finite. The format takes it as a double.
void add_number(table *grid, const char *heading, const char *format, double value);

// The same, to three significant figures or as a whole number, with `suffix` after it.
void add_rounded(table *grid, const char *heading, double value, const char *suffix);

void end_row(table *grid);

// Writes nothing if there are no rows. CSV has no title. Frees the table.
void write_table(FILE *out, table *grid, table_style style, const char *title);

// A paragraph of text from anywhere.
void write_paragraph(FILE *out, table_style style, const char *text);

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}
