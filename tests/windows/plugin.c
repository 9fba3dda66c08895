/* Calls back while the process is ending, as the static destructors of a game's DLL do. */
#include <windows.h>

static void (*destructor)(void);

__declspec(dllexport) void at_detach(void (*callback)(void))
{
    destructor = callback;
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *is_exiting)
{
    (void)self, (void)is_exiting;
    if (reason == DLL_PROCESS_DETACH && destructor)
        destructor();
    return TRUE;
}
