// A row's numbers, as a shape in a place.
#include "formats/trajectory/advice.h"
#include "formats/trajectory/reading.h"
#include "support/numbers.h"

#include <math.h>

// The cell itself is left as it is, since another role or object may read it too.
const char *number_text(reading *reader, table_role role)
{
    const char *cell = role_text(&reader->columns, role);
    if (!cell[0]) {
        fail(reader->why, "%s is missing", role_names[role]);
        return NULL;
    }
    size_t size = strlen(cell) + 1;
    array_reserve(&reader->number, size);
    char *text = memcpy(reader->number.items, cell, size);
    int64_t line = reader->columns.file.row.line;
    return settle_decimal_mark(&reader->marks, text, role_names[role], line, reader->why) ? text : NULL;
}

static bool read_measure(reading *reader, table_role role, double *value)
{
    const char *text = number_text(reader, role), *name = role_names[role];
    if (!text)
        return false;
    if (!parse_double(text, value))
        return fail(reader->why, "%s is \"%.80s\", which is not a finite number", name, text);
    if (fabs(*value) > OVL_MAX_COORDINATE)
        return fail(reader->why, "%s is %.80s, which is past the limit of %g", name, text,
                    OVL_MAX_COORDINATE);
    return role < ROLE_SIZE_X || role >= ROLE_YAW || *value >= 0 ||
           fail(reader->why, "%s is %.80s, but a size cannot be negative", name, text);
}

static bool has_value(const table_columns *columns, table_role role)
{
    return has_role(columns, role) && !is_missing(role_text(columns, role));
}

static bool is_box(const table_columns *columns)
{
    return columns->places[AXIS_X] != ROLE_X || has_value(columns, columns->spans[AXIS_X]) ||
           has_value(columns, columns->spans[AXIS_Y]) || has_value(columns, columns->spans[AXIS_Z]);
}

// A blank z or yaw is 0, but "NaN" says that there should have been one.
static bool is_unknown(const table_columns *columns, table_role role)
{
    return role_text(columns, role)[0] && !has_value(columns, role);
}

table_role find_lost_role(const table_columns *columns)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        table_role place = columns->places[axis], span = columns->spans[axis];
        if (place == ROLE_Z ? is_unknown(columns, place) : !has_value(columns, place))
            return place;
        if (place >= ROLE_MIN_X && !has_value(columns, span))
            return span;
    }
    return is_unknown(columns, columns->turn) && is_box(columns) ? columns->turn : NO_ROLE;
}

// `centre` comes as the place that the row gives, which may be a corner.
static bool read_span(reading *reader, int axis, double *centre, double *half)
{
    table_role place = reader->columns.places[axis], span = reader->columns.spans[axis];
    double value = 0;
    if (span != NO_ROLE && !read_measure(reader, span, &value))
        return false;
    if (span < ROLE_SIZE_X && value < *centre)
        return fail(reader->why,
                    "%s is %g, which is less than %s, %g; exchange them in --columns, or write %s for %s if "
                    "that column is a size",
                    role_names[span], value, role_names[place], *centre, role_names[ROLE_SIZE_X + axis],
                    role_names[span]);
    *half = span < ROLE_SIZE_X ? (value - *centre) / 2 : span < ROLE_HALF_X ? value / 2 : value;
    if (place >= ROLE_MIN_X)
        *centre += place < ROLE_MAX_X ? *half : -*half;
    return true;
}

static bool read_box(reading *reader, double centre[AXIS_COUNT], ovl_shape *shape, double *yaw)
{
    const table_columns *columns = &reader->columns;
    if (has_value(columns, ROLE_RADIUS) || has_value(columns, ROLE_HALF_HEIGHT))
        return fail_for_two_shapes(columns, reader->why);
    double half[AXIS_COUNT] = {0};
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (!read_span(reader, axis, &centre[axis], &half[axis]))
            return false;
    *shape = ovl_box(half[AXIS_X], half[AXIS_Y], half[AXIS_Z]);

    // Boxes with no height would pass over each other.
    const table_rows *table = reader->table;
    if (columns->spans[AXIS_Z] == NO_ROLE && table->rows.count &&
        centre[AXIS_Z] != table->rows.items[0].position.z)
        return fail_for_span(columns, AXIS_Z, reader->why);
    if (has_value(columns, columns->turn) && !read_measure(reader, columns->turn, yaw))
        return false;
    *yaw *= columns->turn == ROLE_YAW_RADIANS ? 180 / M_PI : 1;
    return true;
}

static bool read_round_shape(reading *reader, ovl_shape *shape)
{
    const table_columns *columns = &reader->columns;
    double radius = columns->radius, half_height;
    if (has_value(columns, ROLE_RADIUS) && !read_measure(reader, ROLE_RADIUS, &radius))
        return false;
    if (radius < 0)
        return fail_for_size(columns, reader->why);
    *shape = ovl_sphere(radius);
    if (!has_value(columns, ROLE_HALF_HEIGHT))
        return true;
    if (!read_measure(reader, ROLE_HALF_HEIGHT, &half_height))
        return false;
    reader->stunted_capsules += half_height < radius;
    *shape = ovl_capsule(radius, half_height);
    return true;
}

bool read_pose(reading *reader, table_row *row, ovl_shape *shape)
{
    const table_columns *columns = &reader->columns;
    double centre[AXIS_COUNT] = {0};
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (role_text(columns, columns->places[axis])[0] &&
            !read_measure(reader, columns->places[axis], &centre[axis]))
            return false;
    bool read =
        is_box(columns) ? read_box(reader, centre, shape, &row->yaw) : read_round_shape(reader, shape);
    row->position = ovl_vec(centre[AXIS_X], centre[AXIS_Y], centre[AXIS_Z]);
    return read;
}
