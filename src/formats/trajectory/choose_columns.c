#include "formats/trajectory/choose_columns.h"

#include "formats/csv/headings.h"
#include "formats/trajectory/advice.h"
#include "formats/trajectory/wide.h"

static bool is_chosen(const table_columns *columns, table_role role)
{
    return columns->asked.sources[role].chosen;
}

static bool is_required(const table_columns *columns, table_role role)
{
    return role <= ROLE_Y || is_chosen(columns, role);
}

static bool check_rivals(const table_columns *columns, table_role first, table_role second, problem *why)
{
    return !is_chosen(columns, first) || !is_chosen(columns, second) ||
           fail(why, "--columns gives both %s and %s; leave one out", role_names[first], role_names[second]);
}

static bool check_mapping(const table_columns *columns, problem *why)
{
    for (table_role axis = 0; axis <= ROLE_Z - ROLE_X; axis++) {
        table_role span = (is_chosen(columns, ROLE_SIZE_X + axis) ? ROLE_SIZE_X : ROLE_HALF_X) + axis;
        if (!check_rivals(columns, ROLE_X + axis, ROLE_MIN_X + axis, why) ||
            !check_rivals(columns, ROLE_X + axis, ROLE_MAX_X + axis, why) ||
            !check_rivals(columns, ROLE_SIZE_X + axis, ROLE_HALF_X + axis, why) ||
            (is_chosen(columns, ROLE_MIN_X + axis) && !check_rivals(columns, ROLE_MAX_X + axis, span, why)))
            return false;
    }
    return check_rivals(columns, ROLE_FRAME, ROLE_TIME, why) &&
           check_rivals(columns, ROLE_YAW, ROLE_YAW_RADIANS, why);
}

// Whichever of two roles --columns names, or else the usual one.
static table_role first_chosen(const table_columns *columns, table_role first, table_role second,
                               table_role usual)
{
    return is_chosen(columns, first) ? first : is_chosen(columns, second) ? second : usual;
}

static void choose_roles(table_columns *columns)
{
    columns->clock = is_chosen(columns, ROLE_TIME) ? ROLE_TIME : ROLE_FRAME;
    columns->turn = first_chosen(columns, ROLE_YAW, ROLE_YAW_RADIANS, NO_ROLE);
    for (table_role axis = 0; axis <= ROLE_Z - ROLE_X; axis++) {
        columns->places[axis] = first_chosen(columns, ROLE_MIN_X + axis, ROLE_MAX_X + axis, ROLE_X + axis);
        columns->spans[axis] = (is_chosen(columns, ROLE_SIZE_X + axis) ? ROLE_SIZE_X : ROLE_HALF_X) + axis;
        if (is_chosen(columns, ROLE_MIN_X + axis) && is_chosen(columns, ROLE_MAX_X + axis))
            columns->spans[axis] = ROLE_MAX_X + axis;
    }
}

// Whether a role that --columns does not name is to be looked for under its own name.
static bool is_usual(const table_columns *columns, table_role role)
{
    // A wide table's other headings may be any object's, or be shared.
    if (columns->asked.repeat && role != columns->clock && role != ROLE_X && role != ROLE_Y)
        return false;
    bool has_corners = columns->places[AXIS_X] != ROLE_X;
    bool has_whole_sizes = columns->spans[AXIS_X] != ROLE_HALF_X;
    if (role == ROLE_RADIUS)
        return !is_chosen(columns, ROLE_HALF_X) && !has_whole_sizes && !has_corners;
    if (role >= ROLE_HALF_X && role <= ROLE_HALF_Z)
        return columns->spans[role - ROLE_HALF_X] == role && !has_whole_sizes &&
               !is_chosen(columns, ROLE_RADIUS) && !is_chosen(columns, ROLE_HALF_HEIGHT);
    if (role >= ROLE_X && role <= ROLE_Z) // beside boxes in an image, z is a place in the world
        return columns->places[role - ROLE_X] == role && (role != ROLE_Z || !has_corners);
    return role == ROLE_ID || role == columns->clock;
}

static bool has_only_a_heading_with_a_unit(const table_columns *columns, table_role role)
{
    const source *from = &columns->asked.sources[role];
    size_t duplicate, field = find_field(&columns->file, from, &duplicate);
    return from->position == NO_FIELD && field != NO_FIELD &&
           !same_heading(columns->file.headings.items[field], from->heading);
}

// An optional role is found under a heading with a unit only if a required role is too. So "x,y,z (m)" is
// read without its z, which the traces that users have stored depend on.
static void choose_wanted(const table_columns *columns, bool wanted[ROLE_COUNT])
{
    bool reads_units = false;
    for (table_role role = 0; role < ROLE_COUNT; role++) {
        wanted[role] =
            is_chosen(columns, role) || (is_usual(columns, role) && !columns->asked.sources[role].refused);
        reads_units |=
            wanted[role] && is_required(columns, role) && has_only_a_heading_with_a_unit(columns, role);
    }
    for (table_role role = 0; role < ROLE_COUNT && !reads_units; role++)
        wanted[role] = wanted[role] && !has_only_a_heading_with_a_unit(columns, role);
}

static bool check_box(table_columns *columns, problem *why)
{
    bool is_box = false;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        if (!has_role(columns, columns->spans[axis]))
            columns->spans[axis] = NO_ROLE;
        is_box |= columns->spans[axis] != NO_ROLE || columns->places[axis] >= ROLE_MIN_X;
    }
    // Flat boxes need no height. Whether whole sizes are flat shows only in the rows.
    bool needs_height = columns->places[AXIS_Z] != ROLE_Z ||
                        (has_role(columns, ROLE_Z) && columns->spans[AXIS_X] == ROLE_HALF_X);
    for (int axis = 0; is_box && axis < (needs_height ? AXIS_COUNT : AXIS_Z); axis++)
        if (columns->spans[axis] == NO_ROLE)
            return fail_for_span(columns, axis, why);
    return true;
}

static bool place_columns(table_columns *columns, const key_role keys[KEY_COUNT], problem *why)
{
    bool wanted[ROLE_COUNT];
    choose_wanted(columns, wanted);
    if (!place_roles(&columns->file, &columns->asked, keys, wanted, columns->fields, why))
        return false;
    // With y=z, the column called z is taken.
    for (table_role role = 0; role < ROLE_COUNT && !is_chosen(columns, ROLE_Z); role++)
        if (is_chosen(columns, role) && columns->fields[role] == columns->fields[ROLE_Z])
            columns->fields[ROLE_Z] = NO_FIELD;

    bool missing[ROLE_COUNT], any_missing = false;
    for (table_role role = 0; role < ROLE_COUNT; role++) {
        missing[role] = !has_role(columns, role) && wanted[role] && is_required(columns, role);
        any_missing |= missing[role];
    }
    if (any_missing)
        return fail_for_headings(columns, missing, why);
    // One column may give several lengths, as for a cube.
    return check_shared_fields(&columns->file, &columns->asked, columns->fields, ROLE_SIZE_X, why) &&
           check_box(columns, why);
}

bool open_columns(table_columns *columns, line_reader *lines, const input_options *options, problem *why)
{
    *columns = (table_columns){.asked = {.option = "--columns",
                                         .roles = role_names,
                                         .role_count = ROLE_COUNT,
                                         .repeat = options->repeat},
                               .radius = options->radius};
    if (!parse_mapping(&columns->asked, options->columns, why) || !check_mapping(columns, why))
        return false;
    choose_roles(columns);
    bool has_ids = !options->repeat || is_chosen(columns, ROLE_ID);
    const key_role keys[KEY_COUNT] = {{columns->clock, true},
                                      {has_ids ? ROLE_ID : columns->clock, !has_ids},
                                      {columns->places[AXIS_X], true},
                                      {columns->places[AXIS_Y], true}};
    for (size_t key = 0; key < KEY_COUNT; key++)
        if (columns->asked.sources[keys[key].role].refused)
            return fail(why, "--columns cannot leave out %s; give it a column", role_names[keys[key].role]);
    if (options->repeat && !is_chosen(columns, columns->places[AXIS_X]))
        return fail(why, "%s: --repeat needs --columns to place the first object, as in frame=1,x=2,y=3",
                    lines_name(lines));
    if (!open_table_file(&columns->file, lines, &columns->asked, keys, why))
        return false;
    if (!place_columns(columns, keys, why)) {
        explain_wide_table(columns, why);
        return locate(why, columns->file.name, columns->file.line);
    }
    if (options->repeat)
        find_objects(columns);
    return true;
}
