// The first module in a loaded build's namespace, where it stands in for part of the C library.
//
// A namespace gets a C library of its own. Its thread keys would collide with the program's, and its
// threads would end without telling the program's allocator. So the calls for threads go to the
// program's C library, and those for memory to its allocator, as a linked build's do.
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

// gcc takes the pointer that pthread_setspecific only stores for one that it reads.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#define BRIDGED(CALL)                                                                                    \
    CALL(void *, malloc, (size_t size), (size))                                                          \
    CALL(void *, calloc, (size_t count, size_t size), (count, size))                                     \
    CALL(void *, realloc, (void *memory, size_t size), (memory, size))                                   \
    CALL(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size))                      \
    CALL(void *, memalign, (size_t alignment, size_t size), (alignment, size))                           \
    CALL(int, posix_memalign, (void **memory, size_t alignment, size_t size), (memory, alignment, size)) \
    CALL(void, free, (void *memory), (memory))                                                           \
    CALL(int, pthread_create,                                                                            \
         (pthread_t * thread, const pthread_attr_t *how, void *(*run)(void *), void *job),               \
         (thread, how, run, job))                                                                        \
    CALL(int, pthread_join, (pthread_t thread, void **result), (thread, result))                         \
    CALL(int, pthread_detach, (pthread_t thread), (thread))                                              \
    CALL(int, pthread_key_create, (pthread_key_t * key, void (*destroy)(void *)), (key, destroy))        \
    CALL(int, pthread_key_delete, (pthread_key_t key), (key))                                            \
    CALL(void *, pthread_getspecific, (pthread_key_t key), (key))                                        \
    CALL(int, pthread_setspecific, (pthread_key_t key, const void *value), (key, value))

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
#define DEFINE(result, name, parameters, arguments) \
    static result(*programs_##name) parameters;     \
    result name parameters                          \
    {                                               \
        return programs_##name arguments;           \
    }
BRIDGED(DEFINE)

#define CONNECT(result, name, parameters, arguments) \
    programs_##name = (result(*) parameters)find(program, #name);
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)

// `find` is the program's dlsym, and `program` its handle.
void connect_bridge(void *(*find)(void *handle, const char *name), void *program)
{
    BRIDGED(CONNECT)
}
