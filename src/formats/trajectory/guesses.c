#include "formats/trajectory/guesses.h"

#include "formats/csv/cells.h"
#include "formats/csv/headings.h"

#include <math.h>
#include <strings.h>

// Each makes the patterns for one axis, such as "x".
// clang-format off
#define CENTRE(a) a " position" a " " a "position pos" a " " a "pos " a "cent[er][er] cent[er][er]" a " " \
    a "centroid centroid" a " c" a " " a "c p" a " loc" a " location" a " " a "loc " a "coord* coord*" a \
    " local" a " world" a " global" a " vehicle" a " " a "est"
// clang-format on
#define LOW(a) "min" a " " a "min *box" a "min *boxmin" a " " a "1 " a "tl"
#define HIGH(a) "max" a " " a "max *box" a "max *boxmax" a " " a "2 " a "br"
#define SIZE(a) "size" a " " a "size dim" a " " a "dim"
#define HALF(a) "half" a " halfextent*" a " halfsize" a

// Best first. A word that is often something else is left out: "step" may be a stride.
static const char *const lookalikes[ROLE_COUNT] = {
    [ROLE_FRAME] = "frame frameid framen[ou]* frameind* frameidx frames fr tick timestep simstep",
    [ROLE_TIME] =
        "time t timestamp* positiont simtime gametime globaltime timesteptime timesec* elapsed* seconds",
    [ROLE_ID] = "trackid tracknumber track trajectory trajectoryid particle id objectid objid ped*id agentid "
                "vehicleid playerid nflid personid entityid actorid unitid animalid cellid uid player agent "
                "object entity individual displayname name",
    [ROLE_X] = CENTRE("x"),
    [ROLE_Y] = CENTRE("y"),
    [ROLE_Z] = CENTRE("z"),
    [ROLE_MIN_X] = LOW("x") " left b*left",
    [ROLE_MIN_Y] = LOW("y") " top b*top",
    [ROLE_MIN_Z] = LOW("z"),
    [ROLE_MAX_X] = HIGH("x") " right b*right",
    [ROLE_MAX_Y] = HIGH("y") " bottom b*bottom",
    [ROLE_MAX_Z] = HIGH("z"),
    [ROLE_SIZE_X] = SIZE("x"),
    [ROLE_SIZE_Y] = SIZE("y"),
    [ROLE_SIZE_Z] = SIZE("z"),
    [ROLE_HALF_X] = HALF("x"),
    [ROLE_HALF_Y] = HALF("y"),
    [ROLE_HALF_Z] = HALF("z"),
    [ROLE_RADIUS] = "radius *radius",
    [ROLE_HALF_HEIGHT] = "*halfheight",
    [ROLE_YAW] = "yaw yawdeg* yawrad* yawangle psi heading headingdeg* headingrad* theta rotz rotationz",
    [ROLE_YAW_RADIANS] = "",
};

static const char lengths[] = "length vlength vehiclelength objectlength l";
static const char widths[] = "width vwidth vehiclewidth objectwidth b*width w";
static const char heights[] = "height vheight vehicleheight objectheight b*height h";

static size_t find_unused(const table_columns *columns, const char *patterns)
{
    return find_lookalike(&columns->file, patterns, columns->fields, ROLE_COUNT);
}

// What the first rows hold in a field.
typedef struct sample {
    bool has_text, has_fraction;
    double least, greatest;
} sample;

static sample take_sample(const table_file *file, size_t field)
{
    sample seen = {.least = INFINITY, .greatest = -INFINITY};
    split_row row;
    for (size_t cursor = 0; next_sample(file, &cursor, &row);) {
        double value;
        if (parse_number(field_text(&row, field), &value)) {
            seen.has_fraction |= value != floor(value);
            seen.least = fmin(seen.least, value);
            seen.greatest = fmax(seen.greatest, value);
        } else {
            seen.has_text |= !is_missing(field_text(&row, field));
        }
    }
    return seen;
}

bool varies(const table_file *file, size_t field)
{
    sample seen = take_sample(file, field);
    return seen.least < seen.greatest;
}

size_t guess_field(const table_columns *columns, table_role role)
{
    size_t field = columns->asked.sources[role].refused ? NO_FIELD : find_unused(columns, lookalikes[role]);
    if (field == NO_FIELD || role == ROLE_ID)
        return field;
    sample seen = take_sample(&columns->file, field);
    return seen.has_text || (role == ROLE_FRAME && seen.has_fraction) ? NO_FIELD : field;
}

void adopt_field(table_columns *proposal, table_role role, size_t field)
{
    proposal->fields[role] = field;
    proposal->asked.sources[role] = source_of(&proposal->file, field);
}

void drop_role(table_columns *proposal, table_role role)
{
    proposal->fields[role] = NO_FIELD;
    forget_role(&proposal->asked, role);
}

bool adopt_guess(table_columns *proposal, table_role role)
{
    size_t field = guess_field(proposal, role);
    if (field != NO_FIELD)
        adopt_field(proposal, role, field);
    return field != NO_FIELD;
}

// Adopts x and y, and z if the table has it; or else nothing. `first` is the role for x.
static bool adopt_axes(table_columns *proposal, table_role first, bool with_z)
{
    if (guess_field(proposal, first) == NO_FIELD || guess_field(proposal, first + 1) == NO_FIELD)
        return false;
    for (table_role role = first; role <= first + 1 + with_z; role++)
        adopt_guess(proposal, role);
    return true;
}

bool adopt_clock(table_columns *proposal)
{
    drop_role(proposal, proposal->clock);
    return adopt_guess(proposal, ROLE_FRAME) || adopt_guess(proposal, ROLE_TIME);
}

// Which axis is up cannot be told, so a table with three gets all three.
bool adopt_place(table_columns *proposal)
{
    size_t z = guess_field(proposal, ROLE_Z);
    bool with_z = !has_role(proposal, ROLE_Z) && z != NO_FIELD && varies(&proposal->file, z);
    return adopt_axes(proposal, ROLE_X, with_z) || adopt_axes(proposal, ROLE_MIN_X, true);
}

static bool adopt_sides(table_columns *proposal, size_t along_x, size_t along_y)
{
    adopt_field(proposal, ROLE_SIZE_X, along_x);
    adopt_field(proposal, ROLE_SIZE_Y, along_y);
    return true;
}

static bool is_called_centre(const table_columns *columns)
{
    return resemblance(columns->file.headings.items[columns->fields[ROLE_X]], "*cent* cx xc") >= 0;
}

static bool adopt_size(table_columns *proposal, ambiguities *unsure)
{
    bool is_centred = has_role(proposal, ROLE_X), has_z = has_role(proposal, ROLE_Z);
    if (adopt_axes(proposal, ROLE_SIZE_X, true) || adopt_axes(proposal, ROLE_HALF_X, true) ||
        (!is_centred && adopt_axes(proposal, ROLE_MAX_X, true)))
        return true;
    size_t length = find_unused(proposal, lengths), width = find_unused(proposal, widths);
    size_t height = find_unused(proposal, heights);
    // A length lies along the way that a thing faces, so without a yaw its axis is unknown.
    if (length != NO_FIELD && width != NO_FIELD && is_centred &&
        (has_role(proposal, proposal->turn) || guess_field(proposal, ROLE_YAW) != NO_FIELD)) {
        if (has_z && height != NO_FIELD)
            adopt_field(proposal, ROLE_SIZE_Z, height);
        return adopt_sides(proposal, length, width);
    }
    if (length == NO_FIELD && width != NO_FIELD && height != NO_FIELD && !(is_centred && has_z)) {
        unsure->corner = is_centred && !is_called_centre(proposal);
        return adopt_sides(proposal, width, height);
    }
    return is_centred && !has_role(proposal, ROLE_RADIUS) && adopt_guess(proposal, ROLE_RADIUS);
}

bool adopt_turn(table_columns *proposal, ambiguities *unsure)
{
    size_t field = guess_field(proposal, ROLE_YAW);
    if (field == NO_FIELD || proposal->turn != NO_ROLE || proposal->asked.sources[ROLE_YAW_RADIANS].refused)
        return false;
    const char *heading = proposal->file.headings.items[field];
    sample seen = take_sample(&proposal->file, field);
    bool in_radians = strcasestr(heading, "rad") != NULL;
    bool in_degrees = !in_radians && (strcasestr(heading, "deg") || !seen.has_fraction ||
                                      fmax(-seen.least, seen.greatest) > MOST_RADIANS);
    unsure->degrees = !in_radians && !in_degrees;
    adopt_field(proposal, in_degrees ? ROLE_YAW : ROLE_YAW_RADIANS, field);
    return true;
}

bool adopt_shape(table_columns *proposal, ambiguities *unsure)
{
    if (!adopt_size(proposal, unsure))
        return false;
    if (has_role(proposal, ROLE_RADIUS))
        adopt_guess(proposal, ROLE_HALF_HEIGHT);
    else
        adopt_turn(proposal, unsure);
    return true;
}

bool looks_like_size(const char *heading)
{
    for (table_role role = ROLE_MIN_X; role <= ROLE_HALF_HEIGHT; role++)
        if (resemblance(heading, lookalikes[role]) >= 0)
            return true;
    return resemblance(heading, lengths) >= 0 || resemblance(heading, widths) >= 0 ||
           resemblance(heading, heights) >= 0 || resemblance(heading, "size *diameter extent*") >= 0;
}

bool looks_like_turn(const char *heading)
{
    return resemblance(heading, lookalikes[ROLE_YAW]) >= 0 ||
           resemblance(heading,
                       "angle orientation rotation rot roty rotationy bearing dir direction qw quatw "
                       "rotw rotationw") >= 0;
}

bool looks_like_id(const char *heading)
{
    size_t length = strlen(heading);
    return resemblance(heading, "*id") >= 0 || resemblance(heading, lookalikes[ROLE_ID]) >= 0 ||
           (length > 3 && strcasecmp(heading + length - 3, "_id") == 0);
}
