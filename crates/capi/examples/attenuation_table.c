/* A tone walks away from the listener under a roll-off curve of our own, as in a Doom port.
 *
 *   cc attenuation_table.c $(pkg-config --cflags --libs openal) -lm -o attenuation_table
 */
#define _POSIX_C_SOURCE 200809L
#define AL_ALEXT_PROTOTYPES

#include <math.h>
#include <stdio.h>

#ifdef _WIN32
#include <windows.h>
#define sleep_ms Sleep
#else
#include <time.h>
#define sleep_ms(ms) nanosleep(&(struct timespec){0, (ms) * 1000000L}, NULL)
#endif

#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>

enum { RATE = 48000, CLOSE = 200, DISTANT = 1200, ENTRIES = DISTANT + 1, STEP = 10 };

static ALuint play_tone(void)
{
    static ALshort samples[RATE];
    ALuint buffer, source;

    for (int i = 0; i < RATE; i++)
        samples[i] = (ALshort)(8000 * sin(2 * acos(-1) * 440 * i / RATE));
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO16, samples, sizeof samples, RATE);
    alGenSources(1, &source);
    alSourcei(source, AL_BUFFER, (ALint)buffer);
    alSourcei(source, AL_LOOPING, AL_TRUE);
    alSourcePlay(source);
    return source;
}

int main(void)
{
    static ALfloat table[ENTRIES];
    ALCdevice *device = alcOpenDevice(NULL);
    ALCcontext *context = device ? alcCreateContext(device, NULL) : NULL;

    if (!context || !alcMakeContextCurrent(context)) {
        fputs("There is no sound output. ALOUD_LOG=warn tells why.\n", stderr);
        return 1;
    }

    /* One gain for each map unit: full up to CLOSE, then falling to silence at DISTANT. */
    for (int distance = 0; distance < ENTRIES; distance++) {
        float share = distance < CLOSE ? 1.0f : (float)(DISTANT - distance) / (DISTANT - CLOSE);
        table[distance] = share * share;
    }
    alAttenuationTableEXT(AL_ATTENUATION_TABLE_EXT, ENTRIES, table);
    alDistanceModel(AL_ATTENUATION_TABLE_EXT);

    /* The table stretches from a source's reference distance to its maximum distance. */
    ALuint source = play_tone();
    alSourcef(source, AL_REFERENCE_DISTANCE, 0);
    alSourcef(source, AL_MAX_DISTANCE, DISTANT);

    for (int distance = 0; distance <= DISTANT; distance += STEP) {
        alSource3i(source, AL_POSITION, 0, 0, -distance);
        if (distance % 200 == 0)
            printf("distance %4d: gain %.2f\n", distance, table[distance]);
        sleep_ms(25);
    }

    ALenum error = alGetError();
    if (error != AL_NO_ERROR)
        fprintf(stderr, "OpenAL reports: %s\n", alGetString(error));
    alcMakeContextCurrent(NULL);
    alcDestroyContext(context);
    alcCloseDevice(device);
    return error != AL_NO_ERROR;
}
