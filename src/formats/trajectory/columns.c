#include "formats/trajectory/columns.h"

const char *const role_names[ROLE_COUNT] = {
    "frame",  "time",   "id",     "x",           "y",      "z",          "min_x",  "min_y",
    "min_z",  "max_x",  "max_y",  "max_z",       "size_x", "size_y",     "size_z", "half_x",
    "half_y", "half_z", "radius", "half_height", "yaw",    "yaw_radians"};

bool is_used(const table_columns *columns, size_t field)
{
    for (table_role role = 0; role < ROLE_COUNT; role++)
        if (columns->fields[role] == field)
            return true;
    return false;
}

void close_columns(table_columns *columns)
{
    close_table_file(&columns->file);
    free(columns->asked.text);
}
