#include "formats/trajectory/read_rows.h"

#include "formats/input/applying.h"
#include "formats/trajectory/advice.h"
#include "formats/trajectory/choose_columns.h"
#include "formats/trajectory/reading.h"
#include "formats/trajectory/wide.h"
#include "support/numbers.h"
#include "support/text.h"

#include <ctype.h>
#include <jansson.h>
#include <strings.h>

enum {
    MOST_FIRST_VALUES = 64,
    MOST_TOTALS = 6
};

// A number that sorts as the time does, to stand for its frame until the times have been counted.
static int64_t time_key(double time)
{
    int64_t bits;
    memcpy(&bits, &time, sizeof bits);
    return bits < 0 ? INT64_MIN - bits : bits;
}

static bool parse_clock(reading *reader, const char *text, int64_t *key)
{
    if (reader->columns.clock == ROLE_TIME) {
        double time;
        if (!parse_double(text, &time))
            return fail_for_clock(&reader->columns, reader->table->rows.count == 0, reader->why);
        *key = time_key(time);
        return true;
    }
    char room[WHOLE_NUMBER_ROOM];
    const char *digits = as_whole_number(text, '.', room);
    if (!digits)
        return fail_for_clock(&reader->columns, reader->table->rows.count == 0, reader->why);
    return (parse_integer(digits, key) && *key >= -MAX_FRAME && *key <= MAX_FRAME) ||
           fail(reader->why, "frame is %.80s, which is past the limit of %g", text, (double)MAX_FRAME);
}

static bool read_frame(reading *reader, uint32_t *frame)
{
    const char *text = number_text(reader, reader->columns.clock);
    int64_t key = 0;
    if (!text || !parse_clock(reader, text, &key))
        return false;
    table_rows *table = reader->table;
    *frame = id_table_add(&reader->frame_keys, (const char *)&key, sizeof key);
    if (*frame == table->frames.count)
        array_push(&table->frames, (table_frame){.number = key, .seen_as = *frame});
    table->frames.items[*frame].count++;
    return true;
}

static bool is_utf8(const char *text)
{
    json_t *string = json_string(text);
    json_decref(string);
    return string != NULL;
}

static bool read_object(reading *reader, const char *id, uint32_t *object)
{
    char room[WHOLE_NUMBER_ROOM];
    if (!id[0])
        return fail_for_id(&reader->columns, reader->why);
    const char *digits = as_whole_number(id, '.', room);
    char separator = reader->columns.file.separator;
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
    object->shape = (uint32_t)table->shapes.count - 1;
    object->resizes = !is_new;
    return object->shape;
}

static void note_first_values(reading *reader)
{
    const split_row *row = &reader->columns.file.row;
    for (size_t field = reader->first_values.count;
         field < reader->columns.file.width && field < MOST_FIRST_VALUES; field++)
        array_push(&reader->first_values, (first_value){.value = copy_text(field_text(row, field))});
    for (size_t field = 0; field < reader->first_values.count; field++) {
        first_value *start = &reader->first_values.items[field];
        if (!start->changed_line && strcmp(start->value, field_text(row, field)) != 0)
            start->changed_line = row->line;
        start->rows += !start->changed_line;
    }
}

// A row with a placeholder for its id often has nonsense for its size too.
static bool fail_for_pose(const reading *reader, uint32_t object)
{
    const char *id = id_table_text(&reader->table->ids, object);
    if (has_role(&reader->columns, ROLE_ID) && strcmp(id, "-1") == 0 && !strstr(reader->why->text, "--")) {
        append(reader->why, "; if the id -1 marks rows that are no object's, leave them out with ");
        append_condition(reader->why, &reader->columns.file, reader->columns.fields[ROLE_ID], "!=", id);
    }
    return false;
}

static bool add_row(reading *reader, const char *id)
{
    static const char *const kinds[] = {
        [OVL_SHAPE_BOX] = "box", [OVL_SHAPE_SPHERE] = "sphere", [OVL_SHAPE_CAPSULE] = "capsule"};
    table_rows *table = reader->table;
    table_row row = {.line = (uint32_t)reader->columns.file.row.line};
    ovl_shape shape;
    note_first_values(reader);
    if (!read_frame(reader, &row.frame) || !read_object(reader, id, &row.object))
        return false;
    if (!read_pose(reader, &row, &shape))
        return fail_for_pose(reader, row.object);
    ovl_shape_kind before = row.object < table->objects.count
                                ? table->shapes.items[table->objects.items[row.object].shape].kind
                                : shape.kind;
    if (before != shape.kind)
        return fail(reader->why, "id \"%.200s\" is a %s in one row and a %s in another",
                    id_table_text(&table->ids, row.object), kinds[shape.kind], kinds[before]);
    row.shape = store_shape(table, row.object, &shape);
    table->objects.items[row.object].turns |= row.yaw != 0;
    array_push(&table->rows, row);
    return true;
}

// A row of labels has no value that starts with a digit. One with a date or "1.5 m" is damaged data.
static bool is_labels(const table_columns *columns)
{
    for (table_role role = 0; role < ROLE_COUNT; role++) {
        const char *text = role_text(columns, role);
        if (role != ROLE_ID && isdigit((unsigned char)text[strspn(text, "+-.,")]))
            return false;
    }
    return count_numbers(&columns->file.row) == 0;
}

// A row that starts with "#7" is no comment if that is its id, which a number for its frame or time shows.
static bool is_comment(const table_columns *columns)
{
    return columns->file.row.is_comment && !looks_like_number(role_text(columns, columns->clock));
}

static bool take_object(reading *reader, const char *id)
{
    table_columns *columns = &reader->columns;
    if (!keeps_row(&reader->conditions, columns)) {
        reader->unwanted_rows++;
        return true;
    }
    table_role lost = find_lost_role(columns);
    const char *clock = role_text(columns, columns->clock);
    if (lost == NO_ROLE || !(looks_like_number(clock) || is_missing(clock))) // a footer is not a lost object
        return add_row(reader, id);
    reader->lost_rows++;
    const char *text = role_text(columns, lost);
    return reader->options->lost_is_absent ||
           fail(reader->why,
                "%s is %s%.20s%s, as trackers write for an object that they have lost; to treat such rows as "
                "absent, use --lost absent",
                role_names[lost], text[0] ? "\"" : "missing", text, text[0] ? "\"" : "");
}

static bool take_objects(reading *reader)
{
    table_columns *columns = &reader->columns;
    if (is_ragged(columns))
        fit_objects(columns, columns->file.row.count);
    else if (!check_width(&columns->file, reader->why))
        return false;
    if (!columns->asked.repeat)
        return take_object(reader, role_text(columns, ROLE_ID));
    for (uint32_t object = 0; object < columns->shifts.count; object++) {
        columns->shift = columns->shifts.items[object];
        const char *id =
            has_role(columns, ROLE_ID) ? role_text(columns, ROLE_ID) : id_table_text(&columns->names, object);
        bool is_vacant = has_role(columns, ROLE_ID) && is_missing(id) && find_lost_role(columns) != NO_ROLE;
        if (!is_vacant && !take_object(reader, id))
            return fail(reader->why, "for the object in column %zu, %s",
                        role_field(columns, columns->places[AXIS_X]) + 1, reader->why->text);
    }
    columns->shift = 0;
    return true;
}

static bool says_total(const char *text)
{
    static const char *const words[] = {"total", "total:", "totals", "grand total", "sum", "average", "mean"};
    for (size_t i = 0; isalpha((unsigned char)text[0]) && i < COUNT_OF(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    return false;
}

// An object may have such a name too, so the row counts as a total only if it is among the last.
static bool is_total(const reading *reader)
{
    const table_columns *columns = &reader->columns;
    const split_row *row = &columns->file.row;
    const char *id = role_text(columns, ROLE_ID), *clock = role_text(columns, columns->clock);
    if (!reader->table->rows.count || reader->totals.count == MOST_TOTALS)
        return false;
    if (!says_total(id))
        return says_total(clock) || ((!id[0] || !clock[0]) && says_total(row->fields[0]));
    for (size_t i = 0; i < reader->totals.count; i++)
        if (strcmp(field_text(&reader->totals.items[i], columns->fields[ROLE_ID]), id) == 0)
            return false;
    return id_table_find(&reader->table->ids, id, strlen(id)) == ID_NONE;
}

static void hold_total(reading *reader)
{
    split_row row = reader->columns.file.row;
    char **fields = allocate(row.count, sizeof *fields);
    for (size_t i = 0; i < row.count; i++)
        fields[i] = copy_text(row.fields[i]);
    row.fields = fields;
    array_push(&reader->totals, row);
}

static void forget_totals(reading *reader)
{
    for (size_t i = 0; i < reader->totals.count; i++) {
        for (size_t field = 0; field < reader->totals.items[i].count; field++)
            free(reader->totals.items[i].fields[field]);
        free((void *)reader->totals.items[i].fields);
    }
    array_free(&reader->totals);
}

// Another row has followed them, so they are read as any others are.
static bool release_totals(reading *reader)
{
    split_row *row = &reader->columns.file.row, latest = *row;
    for (size_t i = 0; i < reader->totals.count; i++) {
        *row = reader->totals.items[i];
        if (!take_objects(reader))
            return false;
    }
    *row = latest;
    forget_totals(reader);
    return true;
}

static bool take_row(reading *reader)
{
    table_columns *columns = &reader->columns;
    if (columns->file.row.line > MAX_TABLE_LINES)
        return fail(reader->why, "the table is longer than the limit of %d lines", MAX_TABLE_LINES);
    if (is_comment(columns))
        return true;
    if (repeats_header(&columns->file, columns->fields[columns->clock])) {
        reader->label_rows += reader->in_labels;
        reader->in_labels = true;
        return true;
    }
    reader->in_labels = reader->in_labels && is_labels(columns);
    if (reader->in_labels) {
        reader->label_rows++;
        return true;
    }
    if (is_total(reader)) {
        hold_total(reader);
        return true;
    }
    return release_totals(reader) && take_objects(reader);
}

static bool check_some_are_left(const reading *reader)
{
    const table_file *file = &reader->columns.file;
    if (reader->table->rows.count || !(reader->unwanted_rows || reader->lost_rows))
        return true;
    if (reader->lost_rows)
        return fail(reader->why, "%s: no row has a position; check which columns --columns names",
                    file->name);
    fail(reader->why, "%s: --where leaves no rows: ", file->name);
    for (size_t i = 0; i < reader->conditions.count; i++) {
        if (reader->conditions.items[i].wants_equal && !reader->conditions.items[i].matches) {
            describe_unmatched(reader->why, &reader->conditions.items[i], file);
            return false;
        }
    }
    return append(reader->why, "a row must meet every condition");
}

static bool read_rows(reading *reader)
{
    table_file *file = &reader->columns.file;
    bool skip_comments = reader->columns.fields[reader->columns.clock] == 0;
    reader->in_labels = file->headings.count > 0;
    read_state state;
    while ((state = read_row(file, skip_comments, reader->why)) == READ_OK)
        if (!take_row(reader))
            return locate(reader->why, file->name, file->row.line);
    return state == READ_END &&
           (check_decimal_marks(&reader->marks, file->separator, reader->why) ||
            locate(reader->why, file->name, reader->marks.comma_line)) &&
           check_some_are_left(reader);
}

static int by_number(const void *first, const void *second)
{
    int64_t a = ((const table_frame *)first)->number, b = ((const table_frame *)second)->number;
    return (a > b) - (a < b);
}

// A counting sort, which keeps the file's order within a frame.
static void order_rows(table_rows *table, bool by_time)
{
    if (table->frames.count)
        qsort(table->frames.items, table->frames.count, sizeof(table_frame), by_number);
    uint32_t *next_place = allocate(table->frames.count, sizeof *next_place);
    uint32_t place = 0;
    for (size_t i = 0; i < table->frames.count; i++) {
        table_frame *frame = &table->frames.items[i];
        frame->first = next_place[frame->seen_as] = place;
        place += frame->count;
        if (by_time)
            frame->number = (int64_t)i;
    }
    array_resize(&table->order, table->rows.count);
    for (uint32_t i = 0; i < table->rows.count; i++)
        table->order.items[next_place[table->rows.items[i].frame]++] = i;
    free(next_place);
}

static uint32_t *link_rows(const table_rows *table)
{
    uint32_t *after_earlier = allocate(table->order.count, sizeof *after_earlier);
    uint32_t *after_latest = allocate(table->objects.count, sizeof *after_latest);
    for (uint32_t place = 0; place < table->order.count; place++) {
        uint32_t object = ordered_row(table, place)->object;
        after_earlier[place] = after_latest[object];
        after_latest[object] = place + 1;
    }
    free(after_latest);
    return after_earlier;
}

bool read_table_rows(line_reader *lines, const input_options *options, table_rows *table, problem *why)
{
    reading reader = {.options = options, .table = table, .why = why};
    bool read = open_columns(&reader.columns, lines, options, why) &&
                parse_conditions(&reader.conditions, &reader.columns, options, why) && read_rows(&reader);
    if (read) {
        order_rows(table, reader.columns.clock == ROLE_TIME);
        reader.after_earlier = link_rows(table);
        read = check_repeats(&reader);
    }
    if (read) {
        summarise(&reader);
        review(&reader);
    }
    for (size_t i = 0; i < reader.first_values.count; i++)
        free(reader.first_values.items[i].value);
    array_free(&reader.first_values);
    array_free(&reader.number);
    forget_totals(&reader);
    free(reader.after_earlier);
    id_table_free(&reader.frame_keys);
    free_conditions(&reader.conditions);
    close_columns(&reader.columns);
    return read;
}

void free_table_rows(table_rows *table)
{
    id_table_free(&table->ids);
    array_free(&table->objects);
    array_free(&table->shapes);
    array_free(&table->rows);
    array_free(&table->frames);
    array_free(&table->order);
    array_free(&table->warnings);
    free(table->summary);
}
