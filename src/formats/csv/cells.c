#include "formats/csv/cells.h"

#include "support/numbers.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static size_t count_digits(const char *text)
{
    size_t count = 0;
    while (text[count] >= '0' && text[count] <= '9')
        count++;
    return count;
}

static const char *after_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

bool may_group_thousands(const char *text)
{
    text = after_sign(text);
    size_t lead = count_digits(text);
    return lead >= 1 && lead <= 3 && text[0] != '0' && text[lead] == ',' &&
           count_digits(text + lead + 1) == 3 && !text[lead + 4];
}

bool settle_decimal_mark(decimal_marks *marks, char *text, const char *column, int64_t line, problem *why)
{
    char *mark = text + (after_sign(text) - text);
    mark += count_digits(mark);
    if (*mark != '.' && *mark != ',')
        return true;
    char next = mark[1 + count_digits(mark + 1)];
    if (next == '.' || next == ',')
        return fail(why, "%s is \"%.80s\"; write numbers with no thousands separators", column, text);

    bool comma = *mark == ',';
    int64_t *first_line = comma ? &marks->comma_line : &marks->point_line;
    int64_t rival_line = comma ? marks->point_line : marks->comma_line;
    if (rival_line)
        return fail(why,
                    "%s is \"%.80s\", but line %" PRId64
                    " has a number with a %s; use one decimal mark and no thousands separators",
                    column, text, rival_line, comma ? "point" : "comma");
    if (comma && !*first_line)
        snprintf(marks->first_with_comma, sizeof marks->first_with_comma, "%s", text);
    if (!*first_line)
        *first_line = line;
    marks->comma_is_decimal = marks->comma_is_decimal || (comma && !may_group_thousands(text));
    *mark = '.';
    return true;
}

bool check_decimal_marks(const decimal_marks *marks, char separator, problem *why)
{
    // A spreadsheet separates with semicolons only if its decimal mark is the comma.
    return !marks->comma_line || marks->comma_is_decimal || separator == ';' ||
           fail(why,
                "the comma in \"%s\" could be a decimal mark or group thousands; write decimal points and no "
                "thousands separators",
                marks->first_with_comma);
}

bool parse_number(const char *text, double *value)
{
    char copy[400];
    if (snprintf(copy, sizeof copy, "%s", text) >= (int)sizeof copy)
        return false;
    char *comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    return parse_double(copy, value);
}

bool looks_like_number(const char *text)
{
    double value;
    return parse_number(text, &value);
}

size_t count_numbers(const split_row *row)
{
    size_t numbers = 0;
    for (size_t i = 0; i < row->count; i++)
        numbers += looks_like_number(row->fields[i]);
    return numbers;
}

bool is_missing(const char *text)
{
    static const char *const words[] = {"",     "nan",  "na", "n/a", "#n/a",    "<na>",
                                        "null", "none", ".",  "\\n", "missing", "nan(ind)"};
    text = after_sign(text);
    for (size_t i = 0; !count_digits(text) && i < COUNT_OF(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    return false;
}

const char *as_whole_number(const char *text, char decimal_mark, char room[WHOLE_NUMBER_ROOM])
{
    const char *whole = after_sign(text);
    size_t whole_count = count_digits(whole);
    if (whole == text && whole_count && !text[whole_count] && text[0] != '0')
        return text;

    const char *fraction = whole + whole_count + (whole[whole_count] == decimal_mark);
    size_t digit_count = whole_count + count_digits(fraction);
    const char *rest = fraction + (digit_count - whole_count);
    int64_t exponent = 0;
    if (!digit_count || (*rest && ((*rest != 'e' && *rest != 'E') || !parse_integer(rest + 1, &exponent))))
        return NULL;
    if (exponent < -WHOLE_NUMBER_ROOM || exponent > WHOLE_NUMBER_ROOM)
        return NULL;

    // Walks the digits as one run, padded with zeros up to where the exponent puts the mark.
    int64_t mark = (int64_t)whole_count + exponent;
    size_t length = 1; // after room for a sign
    for (size_t i = 0; i < digit_count || (int64_t)i < mark; i++) {
        const char *digit = i < whole_count   ? whole + i
                            : i < digit_count ? fraction + (i - whole_count)
                                              : "0";
        if (*digit == '0' && (length == 1 || (int64_t)i >= mark))
            continue;
        if ((int64_t)i >= mark || length + 1 == WHOLE_NUMBER_ROOM)
            return NULL;
        room[length++] = *digit;
    }
    room[0] = '-';
    room[length] = '\0';
    return length == 1 ? "0" : room + (*text != '-');
}
