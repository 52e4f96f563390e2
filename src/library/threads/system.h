// The system's threads and semaphores, as much of them as team.c needs. They are POSIX's on Windows too:
// mingw's OpenMP is built on those, and reads freed memory when any other kind of thread that has used it
// ends.
#pragma once

#include "base/platform.h"

#include <pthread.h>
#include <semaphore.h>

typedef sem_t ovl_semaphore;

typedef struct ovl_thread {
    void (*run)(void *context);
    void *context;
    size_t stack_size;
    pthread_t handle;
} ovl_thread;

// Calls `run` on a new thread, which takes none of the host's signals, nor do the threads that it starts.
// False if the system refuses. `thread` must stay where it is until it has been joined.
bool ovl_thread_start(ovl_thread *thread);
void ovl_thread_join(ovl_thread *thread);

// Offers this thread's core to any other that is waiting for it.
void ovl_thread_yield(void);

// Changes in a forked child.
uint64_t ovl_process_id(void);

// Posting never blocks, so unlike a condition variable it cannot wait for a thread that has lost its core.
bool ovl_semaphore_init(ovl_semaphore *semaphore);
void ovl_semaphore_post(ovl_semaphore *semaphore);
void ovl_semaphore_wait(ovl_semaphore *semaphore);
void ovl_semaphore_free(ovl_semaphore *semaphore);
