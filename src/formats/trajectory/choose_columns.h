// Gives each role a column, from --columns and the table's header.
#pragma once

#include "formats/trajectory/columns.h"

// Leaves the file at its first row. The columns need closing even after a failure.
bool open_columns(table_columns *columns, line_reader *lines, const input_options *options, problem *why);
