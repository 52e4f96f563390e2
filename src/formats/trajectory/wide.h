// Tables with columns for each object, which --repeat reads.
#pragma once

#include "formats/trajectory/columns.h"

// Once the first object's fields are placed: finds the other objects, and names them if they have no ids.
void find_objects(table_columns *columns);

// With ids and no header, a row may have any number of objects.
static inline bool is_ragged(const table_columns *columns)
{
    return columns->asked.repeat && has_role(columns, ROLE_ID) && !columns->file.headings.count;
}

// Finds as many objects as fit in a row of this many fields.
void fit_objects(table_columns *columns, size_t width);

// For a field among the first object's, the same one of the object that is being read. Others are shared.
size_t object_field(const table_columns *columns, size_t field);

// If a table that was refused seems to be wide, replaces the message with the options that would read it.
void explain_wide_table(const table_columns *columns, problem *why);
