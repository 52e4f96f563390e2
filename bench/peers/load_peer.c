#include "bench/peers/peers.h"

#include "support/memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <unistd.h>

// Relative to the program, so that a build folder and an installed tree can both be moved.
static char *module_path(const char *name, problem *why)
{
    char *program = realpath("/proc/self/exe", NULL);
    if (!program) {
        fail(why, "cannot look for %s: /proc/self/exe: %s", name, strerror(errno));
        return NULL;
    }
    *strrchr(program, '/') = '\0';
    char *path = format_text("%s/../lib/overlap/%s.so", program, name);
    free(program);
    return path;
}

static const peer_module *open_module(const char *name, const char *path, problem *why)
{
    if (access(path, F_OK) != 0) {
        fail(why, "%s is not part of this build; run tools/scripts/install-peers, then build again", name);
        return NULL;
    }
#ifdef __x86_64__
    // Its packages are compiled for AVX2, which even loading it may use.
    if (strcmp(name, "jolt") == 0 && !__builtin_cpu_supports("avx2")) {
        fail(why, "jolt needs a processor with AVX2");
        return NULL;
    }
#endif
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *symbol = library ? dlsym(library, "overlap_peer_module") : NULL;
    if (!symbol) {
        fail(why, "cannot load %s: %s", name, dlerror());
        return NULL;
    }
    const peer_module *module = ((const peer_module *(*)(void))symbol)();
    if (module->version != PEER_MODULE_VERSION) {
        fail(why, "%s was built for another release of overlap", path);
        return NULL;
    }
    return module;
}

const peer_module *load_peer(const char *name, problem *why)
{
    char *path = module_path(name, why);
    const peer_module *module = path ? open_module(name, path, why) : NULL;
    free(path);
    return module;
}
