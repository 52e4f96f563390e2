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
    return columns->is_repeated && field < columns->file.width && columns->is_repeated[field];
}

void close_columns(table_columns *columns)
{
    close_table_file(&columns->file);
    free(columns->asked.text);
    array_free(&columns->shifts);
    id_table_free(&columns->names);
    free(columns->is_repeated);
}
