#include "pages/json_list.h"

#include "support/numbers.h"

#include <math.h>

void append_number(json_list *list, double value)
{
    array_reserve(list, list->count + NUMBER_ROOM + 1);
    char *end = list->items + list->count;
    if (list->count > 0 && end[-1] != '[')
        *end++ = ',';
    list->count = (size_t)(write_double(end, value) - list->items);
}

void append_rounded(json_list *list, double value, double steps)
{
    double in_steps = value * steps;
    append_number(list, fabs(in_steps) < 1e15 ? round(in_steps) / steps : value);
}

void append_vector(json_list *list, ovl_vec3 vector, double steps)
{
    append_rounded(list, vector.x, steps);
    append_rounded(list, vector.y, steps);
    append_rounded(list, vector.z, steps);
}

void append_text(json_list *list, const char *text)
{
    for (; *text; text++)
        array_push(list, *text);
}
