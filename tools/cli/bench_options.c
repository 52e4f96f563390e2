#include "cli/bench_options.h"

#include "support/text.h"

#include <strings.h>

// Adds one item of a list to its axis.
typedef bool item_parser(const char *item, axis *list, problem *why);

static bool add_value(axis *list, int64_t value, problem *why)
{
    return add_to_axis(list, (uint32_t)value) ||
           fail(why, "a list may have at most %d values", MAX_AXIS_VALUES);
}

static bool add_choice(const char *option, const char *item, const char *const *choices, size_t count,
                       axis *list, problem *why)
{
    int index;
    return parse_choice_option(option, item, choices, count, &index, why) && add_value(list, index, why);
}

static bool is_all(const char *item)
{
    return strcasecmp(item, "all") == 0;
}

static bool add_peer(const char *item, axis *list, problem *why)
{
    uint32_t number = load_peer(item, why);
    return number != 0 && add_value(list, number, why);
}

static bool parse_engine(const char *item, axis *list, problem *why)
{
    if (is_module_path(item))
        return add_peer(item, list, why);
    if (is_all(item)) {
        add_to_axis(list, ENGINE_OVERLAP);
        for (size_t i = 0; i < COUNT_OF(bundled_peers); i++)
            add_peer(bundled_peers[i], list, why);
        return true;
    }
    const char *const names[] = {"overlap", bundled_peers[0], bundled_peers[1], bundled_peers[2]};
    int index;
    if (!parse_choice_option("--engines", item, names, COUNT_OF(names), &index, why))
        return fail(why, "%s (name a module of your own by its path, as in ./mine.so)", why->text);
    return index == 0 ? add_value(list, ENGINE_OVERLAP, why) : add_peer(names[index], list, why);
}

static bool parse_thread_count(const char *item, axis *list, problem *why)
{
    uint32_t threads = default_threads();
    return (is_all(item) || parse_threads(item, &threads, why)) && add_value(list, threads, why);
}

static bool parse_kernel(const char *item, axis *list, problem *why)
{
    ovl_simd simd = OVL_SIMD_SCALAR;
    if (!is_all(item))
        return parse_simd(item, &simd, why) && add_value(list, simd, why);
    for (; ovl_simd_name(simd); simd++)
        if (ovl_simd_available(simd))
            add_to_axis(list, simd);
    return true;
}

static bool parse_size(const char *item, axis *list, problem *why)
{
    int64_t size;
    return parse_integer_option("--sizes", item, 1, OVL_MAX_COMPONENTS, &size, why) &&
           add_value(list, size, why);
}

static bool parse_task(const char *item, axis *list, problem *why)
{
    return add_choice("--tasks", item, task_names, TASK_COUNT, list, why);
}

static bool parse_moves(const char *item, axis *list, problem *why)
{
    return add_choice("--moves", item, move_names, COUNT_OF(move_names), list, why);
}

static bool parse_list(const char *value, item_parser *parse_item, axis *list, problem *why)
{
    char *items = copy_text(value);
    bool ok = true;
    list->count = 0;
    for (char *rest = items; ok && rest;)
        ok = parse_item(trim(strsep(&rest, ",")), list, why);
    free(items);
    return ok;
}

bool parse_plan_option(int option, const char *value, input_plan *plan, problem *why)
{
    int64_t repetitions;
    switch (option) {
    case OPTION_ENGINES:
        return parse_list(value, parse_engine, &plan->engines, why);
    case OPTION_THREADS:
        return parse_list(value, parse_thread_count, &plan->threads, why);
    case OPTION_SIMD:
        return parse_list(value, parse_kernel, &plan->kernels, why);
    case OPTION_SIZES:
        return parse_list(value, parse_size, &plan->sizes, why);
    case OPTION_TASKS:
        return parse_list(value, parse_task, &plan->tasks, why);
    case OPTION_MOVES:
        return parse_list(value, parse_moves, &plan->moves, why);
    case OPTION_TICK_HZ:
        return parse_number_option("--tick-hz", value, 1, 1e5, &plan->tick_hz, why);
    case OPTION_REPETITIONS:
        if (!parse_integer_option("--repetitions", value, 1, MAX_REPETITIONS, &repetitions, why))
            return false;
        plan->repetitions = (uint32_t)repetitions;
        return true;
    default:
        return parse_input_option(option, value, &plan->options, why);
    }
}

bool parse_plan_setting(const setting *given, input_plan *plan, problem *why)
{
    static const struct option known[] = {PLAN_LONG_OPTIONS};
    const char *names[COUNT_OF(known)];
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        names[i] = known[i].name;
        if (strcasecmp(given->name, names[i]) != 0)
            continue;
        if (known[i].val == OPTION_COLUMNS)
            plan->options.columns = NULL; // an input's own replace the suite's
        return parse_plan_option(known[i].val, given->value, plan, why);
    }
    return fail(why, "unknown key \"%.80s\"%s", given->name,
                suggest(given->name, names, COUNT_OF(names)).text);
}

static bool parse_verdict(const char *item, axis *list, problem *why)
{
    static const char *const names[] = {"slower", "inconclusive", "unmatched"};
    static const verdict verdicts[] = {VERDICT_SLOWER, VERDICT_INCONCLUSIVE, VERDICT_UNMATCHED};
    int index;
    return parse_choice_option("--fail-on", item, names, COUNT_OF(names), &index, why) &&
           add_value(list, verdicts[index], why);
}

bool parse_fail_on(const char *value, unsigned *verdicts, problem *why)
{
    axis listed;
    bool ok = parse_list(value, parse_verdict, &listed, why);
    for (size_t i = 0; i < listed.count; i++)
        *verdicts |= 1U << listed.values[i];
    return ok;
}
