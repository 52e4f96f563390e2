#include "pages/poses.h"

#include "pages/forms.h"

#include <math.h>
#include <string.h>

// A prediction from such numbers, and its error, are still exact in JavaScript.
#define LARGEST_PART 1e15

// Five bits a letter, lowest first. The second half of the alphabet says that more follow.
static void append_letters(json_list *list, uint64_t value)
{
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (; value >= 32; value /= 32)
        array_push(list, alphabet[32 + value % 32]);
    array_push(list, alphabet[value]);
}

static void append_signed(json_list *list, int64_t value)
{
    append_letters(list, (uint64_t)(value < 0 ? -2 * value - 1 : 2 * value));
}

// Most motion is smooth, so what is written is how each part differs from going on as it was.
bool append_pose(json_list *list, int64_t name_step, const ovl_transform *pose, double steps,
                 pose_trail *trail)
{
    ovl_vec3 at = pose->position;
    ovl_quat turn = pose->rotation;
    while (largest_part(at) * steps > LARGEST_PART)
        steps /= 10;
    // Those that change most often come first, where one letter can say which have.
    const double exact[POSE_PARTS] = {at.x * steps,        at.y * steps,        at.z * steps,
                                      turn.z * FINE_STEPS, turn.w * FINE_STEPS, turn.x * FINE_STEPS,
                                      turn.y * FINE_STEPS, log10(steps)};
    int64_t parts[POSE_PARTS], errors[POSE_PARTS];
    unsigned mispredicted = 0;
    for (int i = 0; i < POSE_PARTS; i++) {
        parts[i] = llround(exact[i]);
        errors[i] = parts[i] - trail->parts[i] - trail->changes[i];
        mispredicted |= errors[i] ? 1U << i : 0;
    }
    if (trail->has_begun && memcmp(parts, trail->parts, sizeof parts) == 0)
        return false;

    append_signed(list, name_step);
    append_letters(list, mispredicted);
    for (int i = 0; i < POSE_PARTS; i++) {
        if (errors[i])
            append_signed(list, errors[i]);
        trail->changes[i] = trail->has_begun ? parts[i] - trail->parts[i] : 0;
        trail->parts[i] = parts[i];
    }
    trail->has_begun = true;
    return true;
}
