#include "base/threads.h"

#if defined(_OPENMP) && defined(_WIN32)

#include <process.h>
#include <windows.h>

static unsigned __stdcall enter_thread(void *context)
{
    const ovl_thread *thread = context;
    thread->run(thread->context);
    return 0;
}

bool ovl_thread_start(ovl_thread *thread)
{
    // OpenMP's threads end a little after their world does, so FreeLibrary must leave their code mapped.
    static const char in_this_module = 0;
    HMODULE module;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       &in_this_module, &module);
    thread->handle = (HANDLE)_beginthreadex(NULL, (unsigned)thread->stack_size, enter_thread, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

void ovl_thread_join(ovl_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void ovl_thread_yield(void)
{
    SwitchToThread();
}

uint64_t ovl_process_id(void)
{
    return GetCurrentProcessId();
}

bool ovl_semaphore_init(ovl_semaphore *semaphore)
{
    *semaphore = CreateSemaphoreA(NULL, 0, MAXLONG, NULL);
    return *semaphore != NULL;
}

void ovl_semaphore_post(ovl_semaphore *semaphore)
{
    ReleaseSemaphore(*semaphore, 1, NULL);
}

void ovl_semaphore_wait(ovl_semaphore *semaphore)
{
    WaitForSingleObject(*semaphore, INFINITE);
}

void ovl_semaphore_free(ovl_semaphore *semaphore)
{
    CloseHandle(*semaphore);
}

#endif
