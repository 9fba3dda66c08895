/* game CASE [DLL]: plays a tone as a Windows game would, and ends in the way that CASE names.
 * It loads DLL at run time, or with -DLINKED is linked to OpenAL32.dll.
 * If all went well it prints "done", and its status is 0. */
#define AL_ALEXT_PROTOTYPES

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>

#ifdef LINKED
#define CALL(name) name
#else
#define CALL(name) ((__typeof__(&name))(void (*)(void))GetProcAddress(dll, #name))
#endif

#define CHECK(ok) ((ok) ? (void)0 : fail(#ok))

enum { RATE = 48000, TONE_FRAMES = 4800 };

static const char *dll_name = "OpenAL32.dll";
static HMODULE dll;
static ALCdevice *device;
static ALCcontext *context;
static ALuint source;

static void fail(const char *check)
{
    printf("failed: %s\n", check);
    TerminateProcess(GetCurrentProcess(), 1);
}

static void load(void)
{
    if (!dll)
        dll = LoadLibraryA(dll_name);
    CHECK(dll);
}

/* Code that is still running would crash in the pause. */
static void unload(void)
{
    CHECK(FreeLibrary(dll));
    dll = NULL;
    Sleep(100);
}

static void start_tone(const ALCint *attributes)
{
    static ALshort tone[TONE_FRAMES];
    ALuint buffer;

    for (int i = 0; i < TONE_FRAMES; i++)
        tone[i] = (ALshort)(i % 120 < 60 ? 500 * (i % 60) - 15000 : 15000 - 500 * (i % 60));
    context = CALL(alcCreateContext)(device, attributes);
    CHECK(CALL(alcMakeContextCurrent)(context));
    CALL(alGenBuffers)(1, &buffer);
    CALL(alBufferData)(buffer, AL_FORMAT_MONO16, tone, sizeof tone, RATE);
    CALL(alGenSources)(1, &source);
    CALL(alSourcei)(source, AL_BUFFER, (ALint)buffer);
    CALL(alSourcei)(source, AL_LOOPING, AL_TRUE);
    CALL(alSourcePlay)(source);
    CHECK(CALL(alGetError)() == AL_NO_ERROR);
}

/* Returns once the tone is being mixed. */
static void play(void)
{
    load();
    device = CALL(alcOpenDevice)(NULL);
    CHECK(device);
    start_tone(NULL);
    for (ALint offset = 0; !offset; Sleep(10))
        CALL(alGetSourcei)(source, AL_SAMPLE_OFFSET, &offset);
}

static void close_device(void)
{
    CALL(alSourceStop)(source);
    CALL(alDeleteSources)(1, &source);
    CHECK(CALL(alGetError)() == AL_NO_ERROR);
    CHECK(CALL(alcMakeContextCurrent)(NULL));
    CALL(alcDestroyContext)(context);
    CHECK(CALL(alcGetError)(device) == ALC_NO_ERROR);
    CHECK(CALL(alcCloseDevice)(device));
}

static void close_at_exit(void)
{
    close_device();
    puts("done");
}

static HANDLE start_thread(LPTHREAD_START_ROUTINE body)
{
    HANDLE thread = CreateThread(NULL, 0, body, NULL, 0, NULL);
    CHECK(thread);
    return thread;
}

static DWORD WINAPI call_for_ever(void *unused)
{
    for (unsigned i = 0;; i++) {
        if (i % 8)
            CALL(alSourcef)(source, AL_GAIN, (float)(i % 7) / 7);
        else
            CALL(alSourcePlay)(source);
    }
    return unused != NULL;
}

static volatile LONG has_called, may_end;

static DWORD WINAPI call_and_wait(void *unused)
{
    CALL(alGetError)();
    for (has_called = 1; !may_end;)
        Sleep(10);
    return unused != NULL;
}

static DWORD WINAPI play_and_end(void *unused)
{
    play();
    return unused != NULL;
}

static void keep_busy(void)
{
    start_thread(call_for_ever);
    Sleep(100);
}

/* Leaves the closing to a destructor of another DLL. */
static void close_in_plugin(void)
{
    HMODULE plugin = LoadLibraryA("plugin.dll");
    CHECK(plugin);
    ((void (*)(void (*)(void)))(void (*)(void))GetProcAddress(plugin, "at_detach"))(close_at_exit);
    exit(0);
}

static void open_old_names(void)
{
    static const char *const names[] = {
        "DirectSound3D", "DirectSound", "MMSYSTEM", "Generic Hardware", "Generic Software",
        "OpenAL Soft on No output", "Generic Software on No output",
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        CHECK(CALL(alcCloseDevice)(CALL(alcOpenDevice)(names[i])));
    CHECK(!CALL(alcOpenDevice)("Generic Software on Unplugged speakers"));
}

/* Records until a tenth of a second peaks at `level` or more. */
static void record_until(int level)
{
    static ALshort heard[TONE_FRAMES];
    ALCdevice *input = CALL(alcCaptureOpenDevice)(NULL, RATE, AL_FORMAT_MONO16, RATE);
    CHECK(input);
    CALL(alcCaptureStart)(input);
    for (int peak = -1; peak < level;) {
        for (ALCint frames = 0; frames < TONE_FRAMES; Sleep(10))
            CALL(alcGetIntegerv)(input, ALC_CAPTURE_SAMPLES, 1, &frames);
        CALL(alcCaptureSamples)(input, heard, TONE_FRAMES);
        for (int i = 0; i < TONE_FRAMES; i++)
            peak = heard[i] > peak ? heard[i] : peak;
    }
    CHECK(CALL(alcGetError)(input) == ALC_NO_ERROR && CALL(alcCaptureCloseDevice)(input));
}

static void wait_for_latency(ALCint64SOFT milliseconds)
{
    for (ALCint64SOFT nanoseconds = 0; nanoseconds < milliseconds * 1000000; Sleep(10))
        CALL(alcGetInteger64vSOFT)(device, ALC_DEVICE_LATENCY_SOFT, 1, &nanoseconds);
}

/* Renders a resampled tone for headphones, with the floating-point unit set to `control`. */
static void render(float *samples, unsigned control)
{
    static const ALCint attributes[] = {
        ALC_FREQUENCY, 44100, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
        ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, ALC_HRTF_SOFT, ALC_TRUE, 0,
    };
    const unsigned mask = sizeof(void *) == 4 ? _MCW_EM | _MCW_PC : _MCW_EM;
    const unsigned usual = _controlfp(0, 0);

    _clearfp();
    _controlfp(control, mask);
    device = CALL(alcLoopbackOpenDeviceSOFT)(NULL);
    start_tone(attributes);
    CALL(alSource3f)(source, AL_POSITION, 1.5f, 0.25f, -2);
    CALL(alSourcef)(source, AL_SEC_OFFSET, FLT_MAX);
    CHECK(CALL(alGetError)() == AL_INVALID_VALUE);
    CALL(alSourcef)(source, AL_SEC_OFFSET, 0.0123f);
    CALL(alSourcedSOFT)(source, AL_GAIN, DBL_MAX);
    CHECK(CALL(alGetError)() == AL_INVALID_VALUE);
    CALL(alcRenderSamplesSOFT)(device, samples, TONE_FRAMES);
    close_device();
    CHECK((_controlfp(0, 0) & mask) == (control & mask));
    _controlfp(usual, mask);
}

/* Delphi traps errors, and Direct3D 9 lowers the precision. */
static void compare_float_modes(void)
{
    static float usual[2 * TONE_FRAMES], odd[2 * TONE_FRAMES];
    render(usual, _MCW_EM | _PC_53);
    render(odd, (_MCW_EM & ~(_EM_INVALID | _EM_ZERODIVIDE | _EM_OVERFLOW)) | _PC_24);
    CHECK(fabsf(usual[TONE_FRAMES]) > 0 && !memcmp(usual, odd, sizeof usual));
}

int main(int argc, char **argv)
{
    CHECK(argc >= 2);
    setvbuf(stdout, NULL, _IONBF, 0);
    if (argc > 2)
        dll_name = argv[2];
#define IS(name) !strcmp(argv[1], name)
    if (IS("opener-ends"))
        WaitForSingleObject(start_thread(play_and_end), INFINITE);
    else
        play();

    if (IS("clean")) {
        close_device();
    } else if (IS("left-open")) {
    } else if (IS("atexit")) {
        return atexit(close_at_exit);
    } else if (IS("exit-process")) {
        puts("done");
        ExitProcess(0);
    } else if (IS("busy-exit")) {
        keep_busy();
    } else if (IS("free-closed")) {
        close_device();
        unload();
    } else if (IS("free-open")) {
        unload();
    } else if (IS("reload")) {
        for (int i = 0; i < 3; i++) {
            close_device();
            unload();
            play();
        }
        close_device();
    } else if (IS("free-then-thread-ends")) {
        HANDLE thread = start_thread(call_and_wait);
        while (!has_called)
            Sleep(10);
        close_device();
        unload();
        may_end = 1;
        WaitForSingleObject(thread, INFINITE);
    } else if (IS("opener-ends")) {
        close_device();
        play();
        close_device();
    } else if (IS("plugin")) {
        close_in_plugin();
    } else if (IS("busy-plugin")) {
        keep_busy();
        close_in_plugin();
    } else if (IS("old-names")) {
        open_old_names();
    } else if (IS("record-silence") || IS("record-tone")) {
        record_until(IS("record-tone") ? 8000 : 0);
        close_device();
    } else if (IS("latency")) {
        wait_for_latency(atoi(getenv("ALOUD_LATENCY_MS")) * 3 / 4);
        close_device();
    } else if (IS("until-input-ends")) {
        while (getchar() != EOF) {}
        close_device();
    } else if (IS("float-modes")) {
        close_device();
        compare_float_modes();
    } else if (IS("sources")) {
        ALCint mono = 0;
        CALL(alcGetIntegerv)(device, ALC_MONO_SOURCES, 1, &mono);
        printf("%d ", mono);
    } else {
        fail("a known case");
    }
    puts("done");
    return 0;
}
