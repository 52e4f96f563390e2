#include "bench/peers/peers.h"

#include "support/machine.h"
#include "support/memory.h"
#include "support/text.h"

#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_PEERS = 63,
    LONGEST_NAME = 48
};

const char *const bundled_peers[3] = {"jolt", "bullet", "embree"};

static peer loaded[MOST_PEERS];
static uint32_t loaded_count;

bool is_module_path(const char *item)
{
    return strchr(item, '/') || has_extension(item, ".so");
}

static char *find_bundled(const char *name, problem *why)
{
#ifdef __x86_64__
    // Its packages are compiled for AVX2, which even loading it may use.
    if (strcmp(name, "jolt") == 0 && !__builtin_cpu_supports("avx2")) {
        fail(why, "jolt needs a processor with AVX2");
        return NULL;
    }
#endif
    char *from_program = format_text("../lib/overlap/%s.so", name);
    char *path = beside_program(from_program);
    free(from_program);
    if (access(path, F_OK) == 0)
        return path;
    fail(why, "%s is not part of this build; run tools/scripts/install-peers, then build again", name);
    free(path);
    return NULL;
}

static char *find_file(const char *typed, problem *why)
{
    char *path = realpath(typed, NULL);
    if (!path)
        fail(why, "%s: %s", typed, strerror(errno));
    return path;
}

static bool check_module(const ovl_engine *module, const char *item, problem *why)
{
    if (!module)
        return fail(why, "%s: ovl_engine_module returned null", item);
    if (module->version != OVL_ENGINE_VERSION)
        return fail(why, "%s is an engine module of version %u, but this program takes version %d", item,
                    module->version, OVL_ENGINE_VERSION);
    if (!module->create || !module->step || !module->destroy)
        return fail(why, "%s: an engine module needs create, step and destroy", item);
    // A module that does not claim these may have been built before it had the fields.
    if ((module->features & OVL_ENGINE_CHANGES) && !module->lost_pairs)
        return fail(why, "%s: it claims OVL_ENGINE_CHANGES, but has no lost_pairs", item);
    if ((module->features & OVL_ENGINE_WALKS) && !module->walk)
        return fail(why, "%s: it claims OVL_ENGINE_WALKS, but has no walk", item);
    return !(module->features & OVL_ENGINE_RAYS) || module->cast_rays ||
           fail(why, "%s: it claims OVL_ENGINE_RAYS, but has no cast_rays", item);
}

static const ovl_engine *open_module(const char *path, const char *item, problem *why)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        fail(why, "cannot load %s: %s", item, dlerror());
        return NULL;
    }
    void *symbol = dlsym(library, "ovl_engine_module");
    if (!symbol) {
        fail(why, "%s is not an engine module: it exports no ovl_engine_module%s", item,
             dlsym(library, "ovl_step") ? "; to compare builds of the library, use --against" : "");
        return NULL;
    }
    const ovl_engine *module = ((__typeof__(&ovl_engine_module))symbol)();
    return check_module(module, item, why) ? module : NULL;
}

static bool name_is_taken(const char *name)
{
    for (uint32_t i = 0; i < loaded_count; i++)
        if (strcmp(loaded[i].name, name) == 0)
            return true;
    return strcmp(name, "overlap") == 0 || strcmp(name, "old") == 0;
}

// It goes into run names and the headings of tables, so it is kept plain.
static char *name_for(const char *item)
{
    const char *file = strrchr(item, '/') ? strrchr(item, '/') + 1 : item;
    size_t length = strlen(file) - (has_extension(file, ".so") && strlen(file) > 3 ? 3 : 0);
    char *stem = format_text("%.*s", length < LONGEST_NAME ? (int)length : LONGEST_NAME, file);
    for (char *letter = stem; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && !strchr("-.+", *letter))
            *letter = '_';
    char *name = copy_text(stem);
    for (int copy = 2; name_is_taken(name); copy++) {
        free(name);
        name = format_text("%s#%d", stem, copy);
    }
    free(stem);
    return name;
}

uint32_t load_peer(const char *item, problem *why)
{
    char *path = is_module_path(item) ? find_file(item, why) : find_bundled(item, why);
    const ovl_engine *module = path ? open_module(path, item, why) : NULL;
    free(path);
    if (!module)
        return 0;
    for (uint32_t i = 0; i < loaded_count; i++)
        if (loaded[i].module == module)
            return i + 1;
    if (loaded_count == MOST_PEERS)
        return fail(why, "more engine modules than the limit of %d", MOST_PEERS);
    loaded[loaded_count] = (peer){name_for(item), module};
    return ++loaded_count;
}

const peer *peer_numbered(uint32_t number)
{
    return &loaded[number - 1];
}

uint32_t count_strategies(const ovl_engine *module)
{
    uint32_t count = 1;
    while (count < OVL_ENGINE_MAX_STRATEGIES && module->strategies[count])
        count++;
    return count;
}
