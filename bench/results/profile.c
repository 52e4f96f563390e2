#include "bench/results/profile.h"

#include "bench/results/json_file.h"

#include <string.h>

static json_t *slow_frame_json(const slow_frame *slow)
{
    return json_pack("{sI sf ss ss}", "frame", (json_int_t)slow->time.frame, "ms", slow->time.ms, "cause",
                     slow->cause, "explanation", slow->explanation);
}

static json_t *component_json(const component_cost *cost)
{
    const uint64_t *counts = cost->counts;
    return json_pack("{ss sI sI sI sI sI}", "id", cost->id, "candidates", (json_int_t)counts[COST_CANDIDATES],
                     "ignored", (json_int_t)counts[COST_IGNORED], "exact_tests",
                     (json_int_t)counts[COST_EXACT_TESTS], "casts", (json_int_t)counts[COST_CASTS], "events",
                     (json_int_t)counts[COST_EVENTS]);
}

static json_t *add_list(json_t *root, const char *key)
{
    json_t *list = must_have(json_array());
    json_object_set_new(root, key, list);
    return list;
}

void write_profile(FILE *out, const profile *found)
{
    const machine *host = &found->machine;
    json_t *root = must_have(
        json_pack("{ss si ss ss ss si si si sf sf sf so}", "format", PROFILE_FORMAT, "version",
                  PROFILE_VERSION, "input", found->input, "overlap_version", host->version, "cpu", host->cpu,
                  "usable_cpus", (int)host->usable_cpus, "threads", (int)found->threads, "replays",
                  (int)found->replays, "total_ms", found->total.ms, "serial_ms", found->total.serial_ms,
                  "usual_ms", found->usual_ms, "first_frame", slow_frame_json(&found->first)));
    json_t *list = add_list(root, "zones");
    for (size_t i = 0; i < found->expenses.count; i++) {
        const expense *each = &found->expenses.items[i];
        json_array_append_new(list,
                              json_pack("{ss sI sf sf}", "name", each->name, "count", (json_int_t)each->count,
                                        "ms", each->ms, "serial_ms", each->serial_ms));
    }
    list = add_list(root, "slowest");
    for (size_t i = 0; i < found->slowest.count; i++)
        json_array_append_new(list, slow_frame_json(&found->slowest.items[i]));
    list = add_list(root, "components");
    for (size_t i = 0; i < found->costs.costliest.count; i++)
        json_array_append_new(list, component_json(&found->costs.costliest.items[i]));
    list = add_list(root, "advice");
    for (size_t i = 0; i < found->advice.count; i++)
        json_array_append_new(list, json_string(found->advice.items[i]));
    list = add_list(root, "frames");
    for (size_t i = 0; i < found->frames.count; i++)
        json_array_append_new(list, json_pack("{sI sf}", "frame", (json_int_t)found->frames.items[i].frame,
                                              "ms", found->frames.items[i].ms));
    json_dumpf(root, out, JSON_INDENT(1) | JSON_REAL_PRECISION(6));
    fputc('\n', out);
    json_decref(root);
}

bool is_profile(const json_t *root)
{
    const char *format = json_string_value(json_object_get(root, "format"));
    return format && strcmp(format, PROFILE_FORMAT) == 0;
}

// As json_unpack, which takes no places for the values when it only validates.
#define HAS_SHAPE(value, error, ...) (json_unpack_ex(value, error, JSON_VALIDATE_ONLY, __VA_ARGS__) == 0)

static bool is_slow_frame(json_t *item, json_error_t *error)
{
    return HAS_SHAPE(item, error, "{sI sF ss ss}", "frame", "ms", "cause", "explanation");
}

static bool is_zone(json_t *item, json_error_t *error)
{
    return HAS_SHAPE(item, error, "{ss sF sF sF}", "name", "count", "ms", "serial_ms");
}

static bool is_component(json_t *item, json_error_t *error)
{
    return HAS_SHAPE(item, error, "{ss sI sI sI sI sI}", "id", "candidates", "ignored", "exact_tests",
                     "casts", "events");
}

static bool is_sentence(json_t *item, json_error_t *error)
{
    return HAS_SHAPE(item, error, "s");
}

static bool is_frame(json_t *item, json_error_t *error)
{
    return HAS_SHAPE(item, error, "{sI sF}", "frame", "ms");
}

bool check_profile(json_t *root, problem *why)
{
    static const struct {
        const char *key;
        bool (*is_item)(json_t *item, json_error_t *error);
    } lists[] = {{"zones", is_zone},
                 {"slowest", is_slow_frame},
                 {"components", is_component},
                 {"advice", is_sentence},
                 {"frames", is_frame}};
    json_error_t error;
    if (!check_json_format(root, PROFILE_FORMAT, PROFILE_VERSION, why))
        return false;
    if (!HAS_SHAPE(root, &error, "{ss ss sI sI sI sF sF sF}", "input", "cpu", "usable_cpus", "threads",
                   "replays", "total_ms", "serial_ms", "usual_ms") ||
        !is_slow_frame(json_object_get(root, "first_frame"), &error))
        return fail(why, "it is not a whole profile: %s", error.text);
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        const json_t *list = json_object_get(root, lists[i].key);
        if (!json_is_array(list))
            return fail(why, "\"%s\" must be an array", lists[i].key);
        for (size_t k = 0; k < json_array_size(list); k++)
            if (!lists[i].is_item(json_array_get(list, k), &error))
                return fail(why, "%s[%zu]: %s", lists[i].key, k, error.text);
    }
    return true;
}

void free_profile(profile *owned)
{
    for (size_t i = 0; i < owned->advice.count; i++)
        free(owned->advice.items[i]);
    array_free(&owned->advice);
    array_free(&owned->frames);
    array_free(&owned->expenses);
    array_free(&owned->slowest);
    array_free(&owned->costs.costliest);
}
