// Reads a whole trajectory table, and checks it.
#pragma once

#include "formats/input/input.h"
#include "formats/trajectory/rows.h"
#include "support/line_reader.h"

// `table` needs freeing even after a failure.
bool read_table_rows(line_reader *lines, const input_options *options, table_rows *table, problem *why);

void free_table_rows(table_rows *table);
