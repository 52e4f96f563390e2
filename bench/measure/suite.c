#include "bench/measure/suite.h"

#include "bench/peers/peers.h"
#include "bench/results/json_file.h"
#include "bench/workloads/catalogue.h"
#include "support/numbers.h"
#include "support/text.h"

#include <strings.h>

#define STANDARD_SIX "\"uniform\", \"crowd\", \"sleepy\", \"clusters\", \"mixed\", \"teleport\""

static const char quick_suite[] = "{\"sizes\": 10000, \"inputs\": [" STANDARD_SIX "]}";
static const char full_suite[] =
    "{\"sizes\": [10000, 100000], \"threads\": [1, \"all\"], \"engines\": \"all\", \"repetitions\": 5,"
    " \"inputs\": [" STANDARD_SIX ", \"irregular\", \"characters\", \"projectiles\", \"churn\"]}";
static const char growth_suite[] =
    "{\"sizes\": [20000, 200000], \"frames\": 11, \"repetitions\": 3, \"inputs\": [\"still\", \"exodus\","
    " \"shuttle\", \"demolition\", \"dismantle\", \"straggler\","
    " {\"input\": \"uniform\", \"moves\": [\"queued\", \"immediate\"]}]}";
static const char cliffs_suite[] = "{\"frames\": 21, \"repetitions\": 3, \"threads\": 1, \"inputs\": []}";

static const char *built_in_suite(const char *name)
{
    if (strcmp(name, "quick") == 0)
        return quick_suite;
    if (strcmp(name, "full") == 0)
        return full_suite;
    if (strcmp(name, "cliffs") == 0)
        return cliffs_suite;
    return strcmp(name, "growth") == 0 ? growth_suite : NULL;
}

bool is_built_in_suite(const char *name)
{
    return built_in_suite(name) != NULL;
}

bool is_suite(const char *name)
{
    problem ignored;
    json_t *root = has_extension(name, ".json") ? load_json_document(name, &ignored) : NULL;
    bool lists_inputs = json_object_get(root, "inputs") != NULL;
    json_decref(root);
    return lists_inputs || is_built_in_suite(name);
}

void add_suite_entry(suite *entries, char *spec, char *label)
{
    array_push(entries, (suite_entry){.spec = spec, .label = label});
}

void free_suite(suite *owned)
{
    for (size_t i = 0; i < owned->count; i++) {
        suite_entry *entry = &owned->items[i];
        for (size_t k = 0; k < entry->settings.count; k++) {
            free(entry->settings.items[k].name);
            free(entry->settings.items[k].value);
        }
        array_free(&entry->settings);
        free(entry->spec);
        free(entry->label);
    }
    array_free(owned);
}

// Null unless the value is text or a number, or a list of those.
static char *spell_value(const json_t *value)
{
    ARRAY(char) text = {0};
    size_t count = json_is_array(value) ? json_array_size(value) : 1;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        char number[NUMBER_ROOM] = "";
        if (json_is_integer(item))
            write_integer(number, json_integer_value(item));
        else if (json_is_real(item))
            write_double(number, json_real_value(item));
        else if (!json_is_string(item)) {
            array_free(&text);
            return NULL;
        }
        for (const char *letter = *number ? number : json_string_value(item); *letter; letter++)
            array_push(&text, *letter);
        array_push(&text, i + 1 < count ? ',' : '\0');
    }
    return text.items;
}

static char *resolve(const char *suite_path, const char *typed)
{
    char *copy = copy_text(typed);
    const char *spec = trim(copy);
    const char *slash = strrchr(suite_path, '/');
    int folder_length = !slash || *spec == '/' || is_workload(spec) ? 0 : (int)(slash + 1 - suite_path);
    char *resolved = format_text("%.*s%s", folder_length, suite_path, spec);
    free(copy);
    return resolved;
}

// Takes over a list of engines, and returns it with each module's path starting from the suite's folder.
static char *resolve_modules(const char *suite_path, char *list)
{
    char *resolved = NULL;
    for (char *rest = list; rest;) {
        const char *item = trim(strsep(&rest, ","));
        char *path = is_module_path(item) ? resolve(suite_path, item) : copy_text(item);
        char *longer = format_text("%s%s%s", resolved ? resolved : "", resolved ? "," : "", path);
        free(path);
        free(resolved);
        resolved = longer;
    }
    free(list);
    return resolved;
}

static bool add_settings(const char *path, suite_entry *entry, json_t *object, problem *why)
{
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        char *spelt = spell_value(value);
        if (!spelt)
            return fail(why, "\"%s\" must be text, a number or a list of them", key);
        if (strcasecmp(key, "engines") == 0)
            spelt = resolve_modules(path, spelt);
        array_push(&entry->settings, (setting){copy_text(key), spelt});
    }
    return true;
}

static bool read_entry(const char *path, json_t *shared, json_t *item, suite *read, problem *why)
{
    const char *spec = json_string_value(json_is_object(item) ? json_object_get(item, "input") : item);
    if (!spec || !*spec)
        return fail(why, "expected a workload or a file's path, or an object that has one as \"input\"");
    const json_t *label = json_object_get(item, "name");
    if (label && json_string_length(label) == 0)
        return fail(why, "\"name\" must be text");
    add_suite_entry(read, resolve(path, spec), label ? copy_text(json_string_value(label)) : NULL);
    json_object_del(item, "input");
    json_object_del(item, "name");
    json_object_del(item, "meta");
    suite_entry *entry = &read->items[read->count - 1];
    return add_settings(path, entry, shared, why) && add_settings(path, entry, item, why);
}

static bool read_entries(const char *path, json_t *root, suite *read, problem *why)
{
    if (!check_json_format(root, "overlap-suite", 1, why))
        return false;
    json_t *inputs = json_incref(json_object_get(root, "inputs"));
    json_object_del(root, "format");
    json_object_del(root, "version");
    json_object_del(root, "inputs");
    json_object_del(root, "meta");
    bool ok =
        json_array_size(inputs) > 0 || fail(why, "a suite needs \"inputs\", a list of workloads and files");
    for (size_t i = 0; ok && i < json_array_size(inputs); i++)
        ok = read_entry(path, root, json_array_get(inputs, i), read, why) ||
             fail(why, "input %zu: %s", i + 1, why->text);
    json_decref(inputs);
    return ok;
}

static void add_cliffs(json_t *inputs)
{
    for (char *spec; (spec = cliffs_suite_spec(json_array_size(inputs))); free(spec))
        json_array_append_new(inputs, must_have(json_string(spec)));
}

bool read_suite(const char *name, suite *read, problem *why)
{
    const char *text = built_in_suite(name);
    json_t *root = text ? parse_json_document(name, text, strlen(text), why) : load_json_document(name, why);
    if (text == cliffs_suite)
        add_cliffs(must_have(json_object_get(root, "inputs")));
    bool ok = root && (read_entries(name, root, read, why) || fail(why, "%s: %s", name, why->text));
    json_decref(root);
    return ok;
}
