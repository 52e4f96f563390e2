#include "formats/trajectory/wide.h"

#include "formats/csv/cells.h"
#include "formats/csv/headings.h"
#include "formats/trajectory/guesses.h"
#include "support/numbers.h"

#include <ctype.h>

static bool is_of_object(const table_columns *columns, table_role role)
{
    return role != columns->clock && has_role(columns, role);
}

static size_t first_field(const table_columns *columns)
{
    size_t first = NO_FIELD;
    for (table_role role = 0; role < ROLE_COUNT; role++)
        if (is_of_object(columns, role) && columns->fields[role] < first)
            first = columns->fields[role];
    return first;
}

// Where all the x come before all the y, the objects end when an x would be the first y.
static bool fits(const table_columns *columns, size_t shift, size_t width)
{
    for (table_role role = 0; role < ROLE_COUNT; role++) {
        if (!is_of_object(columns, role))
            continue;
        if (columns->fields[role] + shift >= width)
            return false;
        for (table_role other = 0; shift && other < ROLE_COUNT; other++)
            if (columns->fields[other] == columns->fields[role] + shift)
                return false;
    }
    return true;
}

void fit_objects(table_columns *columns, size_t width)
{
    size_t first = first_field(columns);
    columns->shifts.count = 0;
    for (size_t shift = 0;; shift += columns->asked.repeat) {
        shift += first + shift == columns->fields[columns->clock];
        if (!fits(columns, shift, width))
            return;
        array_push(&columns->shifts, shift);
    }
}

size_t object_field(const table_columns *columns, size_t field)
{
    if (!columns->shift || field == columns->fields[columns->clock])
        return field;
    bool is_own = field - first_field(columns) < columns->asked.repeat;
    for (table_role role = 0; role < ROLE_COUNT; role++)
        is_own |= columns->fields[role] == field;
    return is_own ? field + columns->shift : field;
}

// The fields of one of the lines above the first row, as many on as the header's are.
static const char *heading_over(const table_columns *columns, const split_row *row, size_t object)
{
    size_t x = columns->fields[columns->places[AXIS_X]] + columns->shifts.items[object];
    return field_text(row, x - columns->file.has_row_names);
}

// A spreadsheet may save empty columns after the last object's.
static void drop_headless(table_columns *columns)
{
    const table_file *file = &columns->file;
    size_t filled = 0, cursor = 0, first = first_field(columns);
    split_row row;
    for (size_t line = 0; line < file->first_row; line++)
        if (try_row(file->text, line, file->separator, &row) && row.filled > filled)
            filled = row.filled;
    while (next_sample(file, &cursor, &row))
        filled = row.filled > filled ? row.filled : filled;
    while (columns->shifts.count > 1 && first + columns->shifts.items[columns->shifts.count - 1] >= filled)
        columns->shifts.count--;
}

static bool take_names(table_columns *columns, size_t line)
{
    split_row row;
    bool differ = try_row(columns->file.text, line, columns->file.separator, &row);
    for (size_t object = 0; differ && object < columns->shifts.count; object++) {
        const char *name = heading_over(columns, &row, object);
        differ = name[0] && id_table_add(&columns->names, name, strlen(name)) == object;
    }
    if (!differ)
        id_table_free(&columns->names);
    return differ;
}

static void name_objects(table_columns *columns)
{
    for (size_t line = columns->file.first_row; columns->file.headings.count && line-- > 0;)
        if (take_names(columns, line))
            return;
    for (size_t object = 0; object < columns->shifts.count; object++) {
        char number[NUMBER_ROOM];
        id_table_add(&columns->names, number, (size_t)(write_unsigned(number, object + 1) - number));
    }
}

void find_objects(table_columns *columns)
{
    fit_objects(columns, columns->file.width);
    if (columns->file.headings.count)
        drop_headless(columns);
    if (!has_role(columns, ROLE_ID))
        name_objects(columns);
    rewind_table_file(&columns->file);

    columns->is_repeated = allocate(columns->file.width, sizeof *columns->is_repeated);
    for (size_t object = 1; object < columns->shifts.count; object++)
        for (table_role role = 0; role < ROLE_COUNT; role++)
            if (is_of_object(columns, role))
                columns->is_repeated[columns->fields[role] + columns->shifts.items[object]] = true;
}

// Whether two headings name an x and another axis, as "ball_x" and "ball_y" do.
static bool names_axis(const char *x, const char *other, char axis)
{
    size_t same = 0;
    while (x[same] && x[same] == other[same])
        same++;
    return tolower((unsigned char)x[same]) == 'x' && tolower((unsigned char)other[same]) == axis;
}

// The first field from `from` that looks like an x with its y after it, which "Ball" and a blank do too.
static size_t find_x(const table_file *file, size_t from)
{
    for (size_t field = from; field + 1 < file->headings.count; field++) {
        const char *x = file->headings.items[field], *y = file->headings.items[field + 1];
        if (x[0] && (!y[0] || names_axis(x, y, 'y')) &&
            resemblance(x, "[vad]x x[va]* vel* acc* *velocity* *acceleration*") < 0)
            return field;
    }
    return NO_FIELD;
}

static void place_at(table_columns *proposal, table_role role, size_t field)
{
    proposal->fields[role] = field;
    proposal->asked.sources[role] = (source){"", field, .chosen = true};
}

// Failing a heading that says so, the column that is left beside the objects' is likely to be the clock.
static void propose_clock(table_columns *proposal, size_t first, size_t repeat)
{
    const table_file *file = &proposal->file;
    if (adopt_clock(proposal))
        return;
    if (first == 1)
        place_at(proposal, ROLE_TIME, 0);
    else if (first == 0 && file->width % repeat == 1)
        place_at(proposal, ROLE_TIME, file->width - 1);
    else
        proposal->asked.sources[ROLE_FRAME] = any_column();
}

void explain_wide_table(const table_columns *columns, problem *why)
{
    const table_file *file = &columns->file;
    char *const *headings = file->headings.items;
    size_t x = find_x(file, 0), next = x == NO_FIELD ? NO_FIELD : find_x(file, x + 2);
    if (next == NO_FIELD || columns->asked.repeat)
        return;
    size_t repeat = next - x, ids = 0;
    for (size_t field = 0; field < file->headings.count; field++)
        ids += looks_like_id(headings[field]);
    bool has_ids = x > 0 && repeat > 2 && looks_like_id(headings[x - 1]) && looks_like_id(headings[next - 1]);
    if (ids && !has_ids)
        return;

    table_columns proposal = *columns;
    for (table_role role = 0; role < ROLE_COUNT; role++)
        drop_role(&proposal, role);
    if (has_ids)
        place_at(&proposal, ROLE_ID, x - 1);
    place_at(&proposal, ROLE_X, x);
    place_at(&proposal, ROLE_Y, x + 1);
    if (repeat > 2 && names_axis(headings[x], headings[x + 2], 'z'))
        place_at(&proposal, ROLE_Z, x + 2);
    propose_clock(&proposal, x - has_ids, repeat);
    fail(why, "the table seems to have columns for each object; use ");
    append_mapping(why, &proposal.asked);
    append(why, " --repeat %zu", repeat);
    append_fields(why, file);
}
