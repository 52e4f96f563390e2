#include "base/platform.h"

#ifdef _OPENMP

#include "threads/system.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

static void *enter_thread(void *context)
{
    const ovl_thread *thread = context;
    thread->run(thread->context);
    return NULL;
}

#ifdef _WIN32

// Windows would commit a stack of a given size, so every thread gets the default.
bool ovl_thread_start(ovl_thread *thread)
{
    return pthread_create(&thread->handle, NULL, enter_thread, thread) == 0;
}

#else

#ifdef __GLIBC__
#include <execinfo.h>
#endif

// OpenMP's threads end in pthread_exit, for which glibc loads its unwinder, and aborts if it cannot. Asking
// for a backtrace loads it now, while a failure is harmless.
static bool threads_can_exit(void)
{
#ifdef __GLIBC__
    void *frame;
    return backtrace(&frame, 1) > 0;
#else
    return true;
#endif
}

static bool create_thread(ovl_thread *thread)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    bool created = pthread_attr_setstacksize(&attributes, thread->stack_size) == 0 &&
                   pthread_create(&thread->handle, &attributes, enter_thread, thread) == 0;
    pthread_attr_destroy(&attributes);
    return created;
}

// A thread starts with its maker's mask, so there is no moment at which a signal could reach it.
bool ovl_thread_start(ovl_thread *thread)
{
    // These go to the thread that caused them, and the host's crash reporter must still see them.
    const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool started = threads_can_exit() && create_thread(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

#endif

void ovl_thread_join(ovl_thread *thread)
{
    pthread_join(thread->handle, NULL);
}

void ovl_thread_yield(void)
{
    sched_yield();
}

uint64_t ovl_process_id(void)
{
    return (uint64_t)getpid();
}

bool ovl_semaphore_init(ovl_semaphore *semaphore)
{
    return sem_init(semaphore, 0, 0) == 0;
}

void ovl_semaphore_post(ovl_semaphore *semaphore)
{
    sem_post(semaphore);
}

void ovl_semaphore_wait(ovl_semaphore *semaphore)
{
    while (sem_wait(semaphore) != 0 && errno == EINTR)
        continue;
}

void ovl_semaphore_free(ovl_semaphore *semaphore)
{
    sem_destroy(semaphore);
}

#endif
