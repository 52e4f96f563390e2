#include "support/numbers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static const char *after_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

// Adds a run of digits to `digits`, which wraps if there are many, and returns its length.
static size_t take_digits(const char **text, uint64_t *digits)
{
    const char *start = *text;
    for (; is_digit(**text); ++*text)
        *digits = *digits * 10 + (uint64_t)(**text - '0');
    return (size_t)(*text - start);
}

bool parse_double(const char *text, double *value)
{
    static const double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *at = after_sign(text);
    uint64_t digits = 0;
    size_t whole = take_digits(&at, &digits), places = 0;
    if (*at == '.') {
        at++;
        places = take_digits(&at, &digits);
    }
    if (whole + places == 0 || (*at && *at != 'e' && *at != 'E'))
        return false;

    // Both operands are exact, so the quotient is what strtod would give, in a fifth of the time.
    if (!*at && whole + places <= 15) {
        double size = (double)digits / powers[places];
        *value = *text == '-' ? -size : size;
        return true;
    }
    char *end;
    double parsed = strtod(text, &end);
    if (*end || !isfinite(parsed))
        return false;
    *value = parsed;
    return true;
}

static bool parse_digits(const char *text, uint64_t *value)
{
    uint64_t sum = 0;
    do {
        if (!is_digit(*text) || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, *text - '0', &sum))
            return false;
    } while (*++text);
    *value = sum;
    return true;
}

bool parse_unsigned(const char *text, uint64_t *value)
{
    return parse_digits(text + (*text == '+'), value);
}

bool parse_integer(const char *text, int64_t *value)
{
    uint64_t size;
    bool negative = *text == '-';
    if (!parse_digits(after_sign(text), &size) || size > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? 0 - size : size);
    return true;
}

// Two at a time, which halves the divisions.
static void write_digits(char *out, uint64_t value, size_t count)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324252627282930313233"
                                "34353637383940414243444546474849505152535455565758596061626364656667"
                                "6869707172737475767778798081828384858687888990919293949596979899";
    for (; count >= 2; count -= 2, value /= 100)
        memcpy(out + count - 2, pairs + 2 * (value % 100), 2);
    if (count)
        *out = (char)('0' + value);
}

char *write_unsigned(char *out, uint64_t value)
{
    size_t count = 1;
    for (uint64_t bound = 10; count < 20 && value >= bound; bound *= 10)
        count++;
    write_digits(out, value, count);
    return out + count;
}

char *write_integer(char *out, int64_t value)
{
    if (value < 0)
        *out++ = '-';
    return write_unsigned(out, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

char *write_double(char *out, double value)
{
    enum {
        PLACES = 9,
        ONE = 1000000000
    };
    double size = fabs(value);
    if (!isfinite(size))
        return mempcpy(out, "null", 4);
    if (size >= 1e18)
        return out + snprintf(out, NUMBER_ROOM, "%.17g", value);

    uint64_t whole = (uint64_t)size;
    uint64_t fraction = (uint64_t)llrint((size - (double)whole) * ONE);
    whole += fraction / ONE;
    fraction %= ONE;
    if (value < 0 && (whole || fraction))
        *out++ = '-';
    out = write_unsigned(out, whole);
    if (fraction) {
        *out++ = '.';
        write_digits(out, fraction, PLACES);
        for (out += PLACES; out[-1] == '0';)
            out--;
    }
    return out;
}

const char *with_commas(uint64_t value, char room[NUMBER_ROOM])
{
    char *at = room + NUMBER_ROOM - 1;
    *at = '\0';
    for (int written = 0; value || !written; written++, value /= 10) {
        if (written && written % 3 == 0)
            *--at = ',';
        *--at = (char)('0' + value % 10);
    }
    return memmove(room, at, strlen(at) + 1);
}
