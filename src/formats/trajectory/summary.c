// How a table was read: what shapes resulted, which column was taken for what, and what was left.
#include "formats/trajectory/reading.h"
#include "support/numbers.h"

enum {
    MOST_UNUSED_LISTED = 12
};

static void append_count(problem *text, const char *before, uint64_t count, const char *noun)
{
    char room[NUMBER_ROOM];
    append(text, "%s%s %s%s", before, with_commas(count, room), noun, count == 1 ? "" : "s");
}

static void append_boxes(problem *text, const table_columns *columns)
{
    table_role place = columns->places[AXIS_X], span = columns->spans[AXIS_X];
    append(text, "%s boxes, each given by ", columns->spans[AXIS_Z] == NO_ROLE ? "flat" : "solid");
    if (span == ROLE_MAX_X)
        append(text, "two corners");
    else
        append(text, "its %s and %s size",
               place == ROLE_X       ? "centre"
               : place == ROLE_MIN_X ? "low corner"
                                     : "high corner",
               span == ROLE_SIZE_X ? "whole" : "half");
    append(text, ", %s", columns->turn == NO_ROLE ? "unturned" : "turned about its centre");
}

static void append_shapes(problem *text, const reading *reader)
{
    const table_rows *table = reader->table;
    const table_columns *columns = &reader->columns;
    unsigned kinds = 0;
    for (size_t i = 0; i < table->shapes.count; i++)
        kinds |= 1U << table->shapes.items[i].kind;
    bool boxes = kinds >> OVL_SHAPE_BOX & 1, spheres = kinds >> OVL_SHAPE_SPHERE & 1;
    bool capsules = kinds >> OVL_SHAPE_CAPSULE & 1;
    if (spheres || capsules) {
        append(text, ", as %s%s%s", spheres ? "spheres" : "", spheres && capsules ? " and " : "",
               capsules ? "upright capsules" : "");
        if (!has_role(columns, ROLE_RADIUS))
            append(text, " of radius %g", columns->radius);
    }
    if (boxes) {
        append(text, spheres || capsules ? " and " : ", as ");
        append_boxes(text, columns);
    }
}

static void append_columns(problem *text, const table_columns *columns)
{
    const table_file *file = &columns->file;
    const char *lead = "\n  columns: ";
    for (table_role role = 0; role < ROLE_COUNT; role++) {
        if (has_role(columns, role)) {
            append(text, "%s%s = ", lead, role_names[role]);
            append_field(text, file, columns->fields[role]);
            lead = ", ";
        }
    }
    size_t unused = 0;
    for (size_t field = file->has_row_names; field < file->width; field++) {
        if (is_used(columns, field) || unused++ >= MOST_UNUSED_LISTED)
            continue;
        append(text, unused == 1 ? "\n  unused: " : ", ");
        append_field(text, file, field);
    }
    if (unused > MOST_UNUSED_LISTED)
        append(text, " and %zu more", unused - MOST_UNUSED_LISTED);
}

static void append_passed_over(problem *text, uint64_t rows, const char *reason)
{
    if (!rows)
        return;
    append_count(text, "\n  passed over: ", rows, "row");
    append(text, " %s", reason);
}

void summarise(const reading *reader)
{
    const table_file *file = &reader->columns.file;
    problem text;
    fail(&text, "%.300s:", file->name);
    append_count(&text, " ", reader->table->rows.count, "row");
    append_count(&text, " of ", reader->table->objects.count, "object");
    append_shapes(&text, reader);
    append_columns(&text, &reader->columns);
    if (file->has_row_names)
        append(&text, "\n  passed over: column 1, which has no heading, as row names");
    append_passed_over(&text, reader->label_rows, "of labels or units under the header");
    append_passed_over(&text, reader->unwanted_rows, "left out by --where");
    append_passed_over(&text, reader->lost_rows, "with no position (lost), taken as absent");
    reader->table->summary = format_text("%s\n", text.text);
}
