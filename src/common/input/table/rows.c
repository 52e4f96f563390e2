#include "input/table/rows.h"

#include "input/delivery.h"
#include "input/table/cells.h"
#include "input/table/layout.h"
#include "support/numbers.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>

typedef struct row_reader {
    table_rows *table;
    double radius; // negative if there is no default
    layout columns;
    decimal_marks marks;
    id_table frame_numbers; // keyed by their bytes
    split_row row;
    problem *why;
} row_reader;

// Null if the table lacks the column, or the row leaves it blank.
static char *cell(const row_reader *reader, column which)
{
    size_t field = reader->columns.fields[which];
    return field < reader->row.filled && reader->row.fields[field][0] ? reader->row.fields[field] : NULL;
}

static char *number_cell(row_reader *reader, column which)
{
    char *text = cell(reader, which);
    if (!text)
        fail(reader->why, "%s is missing", column_names[which]);
    return text && settle_decimal_mark(&reader->marks, text, column_names[which], reader->row.line,
                                       reader->why)
               ? text
               : NULL;
}

static bool read_measure(row_reader *reader, column which, double *value)
{
    const char *text = number_cell(reader, which), *name = column_names[which];
    if (!text)
        return false;
    if (!parse_double(text, value))
        return fail(reader->why, "%s is \"%.80s\", which is not a finite number", name, text);
    if (fabs(*value) > OVL_MAX_COORDINATE)
        return fail(reader->why, "%s is %.80s, which is past the limit of %g", name, text,
                    OVL_MAX_COORDINATE);
    return which < COLUMN_RADIUS || *value >= 0 ||
           fail(reader->why, "%s is %.80s, but a size cannot be negative", name, text);
}

static bool read_frame(row_reader *reader, uint32_t *frame)
{
    char room[WHOLE_NUMBER_ROOM];
    const char *text = number_cell(reader, COLUMN_FRAME);
    if (!text)
        return false;
    const char *digits = as_whole_number(text, '.', room);
    int64_t number;
    if (!digits)
        return fail(reader->why, "frame is \"%.80s\", which is not a whole number", text);
    if (!parse_integer(digits, &number) || number < -MAX_FRAME || number > MAX_FRAME)
        return fail(reader->why, "frame is %.80s, which is past the limit of %g", text, (double)MAX_FRAME);

    table_rows *table = reader->table;
    *frame = id_table_add(&reader->frame_numbers, (const char *)&number, sizeof number);
    if (*frame == table->frames.count)
        array_push(&table->frames, (table_frame){.number = number, .seen_as = *frame});
    table->frames.items[*frame].count++;
    return true;
}

static bool read_shape(row_reader *reader, ovl_shape *shape)
{
    bool has_radius = cell(reader, COLUMN_RADIUS) != NULL;
    if (cell(reader, COLUMN_HALF_X) || cell(reader, COLUMN_HALF_Y) || cell(reader, COLUMN_HALF_Z)) {
        *shape = ovl_box(0, 0, 0);
        if (has_radius)
            return fail(reader->why, "the row has both a radius and a box; choose with --columns "
                                     "radius=radius or --columns half_x=half_x");
        return read_measure(reader, COLUMN_HALF_X, &shape->size.x) &&
               read_measure(reader, COLUMN_HALF_Y, &shape->size.y) &&
               (reader->columns.fields[COLUMN_HALF_Z] == NO_FIELD ||
                read_measure(reader, COLUMN_HALF_Z, &shape->size.z));
    }
    double radius = reader->radius;
    if (has_radius && !read_measure(reader, COLUMN_RADIUS, &radius))
        return false;
    *shape = ovl_sphere(radius);
    return radius >= 0 ||
           fail(reader->why,
                "no size is given; use --radius R, or the columns radius or half_x, half_y and half_z");
}

static bool is_utf8(const char *text)
{
    json_t *string = json_string(text);
    json_decref(string);
    return string != NULL;
}

static bool read_object(row_reader *reader, uint32_t *object)
{
    char room[WHOLE_NUMBER_ROOM];
    const char *id = cell(reader, COLUMN_ID);
    if (!id)
        return fail(reader->why, "id is missing");
    const char *digits = as_whole_number(id, '.', room);
    char separator = reader->columns.separator;
    if (!digits && (separator == ';' || (separator != ',' && !may_group_thousands(id))))
        digits = as_whole_number(id, ',', room);
    id = digits ? digits : id;

    *object = id_table_add(&reader->table->ids, id, strlen(id));
    return *object < reader->table->objects.count || digits || is_utf8(id) ||
           fail(reader->why, "the id is not UTF-8; save the file as UTF-8");
}

static bool same_shape(const ovl_shape *a, const ovl_shape *b)
{
    return a->kind == b->kind && a->size.x == b->size.x && a->size.y == b->size.y && a->size.z == b->size.z;
}

// A shape is stored once for each run of rows, or of an object's rows, that have it.
static uint32_t store_shape(table_rows *table, uint32_t id, const ovl_shape *shape)
{
    bool is_new = id == table->objects.count;
    if (is_new)
        array_push(&table->objects, (table_object){0});
    table_object *object = &table->objects.items[id];
    if (!is_new && same_shape(&table->shapes.items[object->shape], shape))
        return object->shape;
    if (!table->shapes.count || !same_shape(&table->shapes.items[table->shapes.count - 1], shape))
        array_push(&table->shapes, *shape);
    *object = (table_object){(uint32_t)table->shapes.count - 1, !is_new};
    return object->shape;
}

// With too many fields, or too few where a blank cannot show, values may be in the wrong columns.
static bool check_width(const row_reader *reader)
{
    const split_row *row = &reader->row;
    const layout *columns = &reader->columns;
    if (row->filled <= columns->width && (row->count == columns->width || columns->separator != ' '))
        return true;
    return fail(reader->why, "the row has %zu fields, but line %" PRId64 " has %zu%s", row->filled,
                columns->line, columns->width,
                columns->separator == ',' ? "; a comma inside a value needs quotes" : "");
}

static bool add_row(row_reader *reader)
{
    table_row row = {.line = (uint32_t)reader->row.line};
    ovl_shape shape;
    if (reader->row.line > MAX_TABLE_LINES)
        return fail(reader->why, "the table is longer than the limit of %d lines", MAX_TABLE_LINES);
    if (!check_width(reader) || !read_frame(reader, &row.frame) || !read_object(reader, &row.object) ||
        !read_measure(reader, COLUMN_X, &row.position.x) ||
        !read_measure(reader, COLUMN_Y, &row.position.y) ||
        (cell(reader, COLUMN_Z) && !read_measure(reader, COLUMN_Z, &row.position.z)) ||
        !read_shape(reader, &shape))
        return false;
    const table_rows *table = reader->table;
    if (row.object < table->objects.count &&
        table->shapes.items[table->objects.items[row.object].shape].kind != shape.kind)
        return fail(reader->why, "id \"%.200s\" is a sphere in one row and a box in another",
                    id_table_text(&table->ids, row.object));
    row.shape = store_shape(reader->table, row.object, &shape);
    array_push(&reader->table->rows, row);
    return true;
}

// Files that were joined end to end repeat their header.
static bool repeats_header(const row_reader *reader)
{
    const char *frame = cell(reader, COLUMN_FRAME);
    return frame && strcmp(frame, reader->columns.frame_heading) == 0 && !looks_like_number(frame);
}

static bool read_rows(row_reader *reader, splitter *text, const char *file)
{
    bool skip_comments = reader->columns.fields[COLUMN_FRAME] == 0; // other columns may start with '#'
    read_state state;
    while ((state = next_row(text, skip_comments, &reader->row, reader->why)) == READ_OK)
        if (reader->row.filled && !repeats_header(reader) && !add_row(reader))
            return locate(reader->why, file, reader->row.line);
    return state == READ_END &&
           (check_decimal_marks(&reader->marks, reader->columns.separator, reader->why) ||
            locate(reader->why, file, reader->marks.comma_line));
}

static int by_number(const void *first, const void *second)
{
    int64_t a = ((const table_frame *)first)->number, b = ((const table_frame *)second)->number;
    return (a > b) - (a < b);
}

// A counting sort, which keeps the file's order within a frame.
static void order_rows(table_rows *table)
{
    if (table->frames.count)
        qsort(table->frames.items, table->frames.count, sizeof(table_frame), by_number);
    uint32_t *next_place = allocate(table->frames.count, sizeof *next_place);
    uint32_t place = 0;
    for (size_t i = 0; i < table->frames.count; i++) {
        table_frame *frame = &table->frames.items[i];
        frame->first = next_place[frame->seen_as] = place;
        place += frame->count;
    }
    array_resize(&table->order, table->rows.count);
    for (uint32_t i = 0; i < table->rows.count; i++)
        table->order.items[next_place[table->rows.items[i].frame]++] = i;
    free(next_place);
}

static bool check_repeats(const table_rows *table, const char *file, problem *why)
{
    uint32_t *after_latest = allocate(table->objects.count, sizeof *after_latest); // places in `order`
    bool distinct = true;
    for (size_t i = 0; distinct && i < table->frames.count; i++) {
        const table_frame *frame = &table->frames.items[i];
        for (uint32_t place = frame->first; distinct && place < frame->first + frame->count; place++) {
            const table_row *row = &table->rows.items[table->order.items[place]];
            uint32_t earlier = after_latest[row->object];
            if (earlier > frame->first)
                distinct = fail_at(why, file, row->line,
                                   "id \"%.200s\" is in frame %" PRId64 " twice; it is also on line %" PRIu32,
                                   id_table_text(&table->ids, row->object), frame->number,
                                   table->rows.items[table->order.items[earlier - 1]].line);
            after_latest[row->object] = place + 1;
        }
    }
    free(after_latest);
    return distinct;
}

bool read_table_rows(line_reader *lines, const input_options *options, table_rows *table, problem *why)
{
    const char *file = lines_name(lines);
    splitter *text = open_splitter(lines, why);
    if (!text)
        return false;
    row_reader reader = {.table = table, .radius = options->radius, .why = why};
    bool read =
        find_layout(text, file, options->columns, &reader.columns, why) && read_rows(&reader, text, file);
    id_table_free(&reader.frame_numbers);
    close_splitter(text);
    if (read)
        order_rows(table);
    return read && check_repeats(table, file, why);
}

void free_table_rows(table_rows *table)
{
    id_table_free(&table->ids);
    array_free(&table->objects);
    array_free(&table->shapes);
    array_free(&table->rows);
    array_free(&table->frames);
    array_free(&table->order);
}
