// How a table was read: what shapes resulted, which column was taken for what, and what was left.
#include "formats/trajectory/reading.h"
#include "support/numbers.h"

enum {
    MOST_LISTED = 12
};

static void append_count(problem *text, const char *before, uint64_t count, const char *noun)
{
    char room[NUMBER_ROOM];
    append(text, "%s%s %s%s", before, with_commas(count, room), noun, count == 1 ? "" : "s");
}

// The first is a centre's, and the second and third those of the low and high sides.
static const char *by_place(const table_columns *columns, int axis, const char *const words[3])
{
    return words[(columns->places[axis] - ROLE_X) / AXIS_COUNT];
}

static bool are_axes_alike(const table_columns *columns, int axes)
{
    for (int axis = AXIS_Y; axis < axes; axis++)
        if (columns->places[axis] != columns->places[AXIS_X] + (unsigned)axis ||
            columns->spans[axis] != columns->spans[AXIS_X] + (unsigned)axis)
            return false;
    return true;
}

static void append_boxes(problem *text, const table_columns *columns)
{
    static const char *const corners[] = {"centre", "low corner", "high corner"};
    static const char *const edges[] = {"centre", "low edge", "high edge"};
    int axes = columns->spans[AXIS_Z] == NO_ROLE ? AXIS_Z : AXIS_COUNT;
    bool alike = are_axes_alike(columns, axes);
    append(text, "%s boxes, each given by ", axes == AXIS_COUNT ? "solid" : "flat");
    for (int axis = 0; axis < (alike ? 1 : axes); axis++) {
        table_role span = columns->spans[axis];
        if (span < ROLE_SIZE_X)
            append(text, alike ? "two corners" : "both edges");
        else
            append(text, "its %s and %s size", by_place(columns, axis, alike ? corners : edges),
                   span < ROLE_HALF_X ? "whole" : "half");
        if (!alike)
            append(text, " in %s%s", role_names[ROLE_X + axis], axis + 1 < axes ? ", " : "");
    }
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
    if (columns->asked.repeat) {
        append_count(text, "\n  repeated: every ", columns->asked.repeat, "column");
        for (uint32_t i = 0; i < id_table_count(&columns->names) && i <= MOST_LISTED; i++)
            append(text, i < MOST_LISTED ? "%s \"%.40s\"" : " and more", i ? "," : ", for",
                   id_table_text(&columns->names, i));
    }
    size_t unused = 0;
    for (size_t field = file->has_row_names; field < file->width; field++) {
        if (is_used(columns, field) || unused++ >= MOST_LISTED)
            continue;
        append(text, unused == 1 ? "\n  unused: " : ", ");
        append_field(text, file, field);
    }
    if (unused > MOST_LISTED)
        append(text, " and %zu more", unused - MOST_LISTED);
}

static void append_passed_over(problem *text, uint64_t rows, const char *noun, const char *reason)
{
    if (!rows)
        return;
    append_count(text, "\n  passed over: ", rows, noun);
    append(text, " %s", reason);
}

void summarise(const reading *reader)
{
    const table_file *file = &reader->columns.file;
    const char *noun = reader->columns.asked.repeat ? "position" : "row";
    problem text;
    fail(&text, "%.300s:", file->name);
    append_count(&text, " ", reader->table->rows.count, noun);
    append_count(&text, " of ", reader->table->objects.count, "object");
    append_shapes(&text, reader);
    append_columns(&text, &reader->columns);
    if (file->has_row_names)
        append(&text, "\n  passed over: column 1, which has no heading, as row names");
    append_passed_over(&text, reader->label_rows, "row", "of labels or units under the header");
    append_passed_over(&text, reader->totals.count, "row", "of totals at the end");
    append_passed_over(&text, reader->unwanted_rows, noun, "left out by --where");
    append_passed_over(&text, reader->lost_rows, noun,
                       reader->columns.asked.repeat ? "lost, taken as absent"
                                                    : "with no position (lost), taken as absent");
    reader->table->summary = format_text("%s\n", text.text);
}
