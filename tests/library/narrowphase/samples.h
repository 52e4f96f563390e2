// Shapes for tests, written out or drawn from a seeded sequence, and assertions on doubles.
#pragma once

#include "narrowphase/shapes.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define STILL ((ovl_vec3){0, 0, 0})

// cmocka's own comparison narrows to float and passes on NaN.
#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_vec_near(actual, expected, tolerance) \
    check_vec_near(actual, expected, tolerance, __FILE__, __LINE__)

void check_near(double actual, double expected, double tolerance, const char *file, int line);
void check_vec_near(ovl_vec3 actual, ovl_vec3 expected, double tolerance, const char *file, int line);

ovl_volume placed(ovl_shape shape, double x, double y, double z);
ovl_volume turned(ovl_volume volume, double pitch, double yaw, double roll);
ovl_volume shifted(ovl_volume volume, ovl_vec3 by);

// The shape as it is once all of space has been turned about the origin.
ovl_volume swung(ovl_volume volume, ovl_quat rotation);

// The first contact of any kind.
bool first_contact(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target, ovl_contact *contact);

// Whether it is plainly more than a sheet, a segment or a point.
bool has_inside(const ovl_volume *volume);

typedef struct dice {
    uint64_t state;
} dice;

uint32_t roll_below(dice *random, uint32_t bound);
double roll_between(dice *random, double low, double high);
ovl_vec3 roll_direction(dice *random);
ovl_quat roll_rotation(dice *random);

// Each part is within `reach`, and often a whole number or zero, so that exact touches are common.
ovl_vec3 roll_vector(dice *random, double reach);

// Within 4 of the origin and at most 4 in size. Zero sizes and nearly parallel edges are common.
ovl_volume roll_volume(dice *random);
