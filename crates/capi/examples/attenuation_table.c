/* A tone walks away from the listener under a roll-off curve of our own, as in a Doom port.
 *
 *   cc attenuation_table.c $(pkg-config --cflags --libs openal) -lm -o attenuation_table
 */
#define _POSIX_C_SOURCE 200809L
#define AL_ALEXT_PROTOTYPES

#include <math.h>
#include <stdio.h>
#include <time.h>

#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>

enum { RATE = 48000, NEAR = 200, FAR = 1200, ENTRIES = FAR + 1, STEP = 10 };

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
    const struct timespec pause = {0, 25000000};
    ALCdevice *device = alcOpenDevice(NULL);
    ALCcontext *context = device ? alcCreateContext(device, NULL) : NULL;

    if (!context || !alcMakeContextCurrent(context)) {
        fputs("There is no sound output. ALOUD_LOG=warn tells why.\n", stderr);
        return 1;
    }

    /* One gain for each map unit: full up to NEAR, then falling to silence at FAR. */
    for (int distance = 0; distance < ENTRIES; distance++) {
        float share = distance < NEAR ? 1.0f : (float)(FAR - distance) / (FAR - NEAR);
        table[distance] = share * share;
    }
    alAttenuationTableEXT(AL_ATTENUATION_TABLE_EXT, ENTRIES, table);
    alDistanceModel(AL_ATTENUATION_TABLE_EXT);

    /* The table stretches from a source's reference distance to its maximum distance. */
    ALuint source = play_tone();
    alSourcef(source, AL_REFERENCE_DISTANCE, 0);
    alSourcef(source, AL_MAX_DISTANCE, FAR);

    for (int distance = 0; distance <= FAR; distance += STEP) {
        alSource3i(source, AL_POSITION, 0, 0, -distance);
        if (distance % 200 == 0)
            printf("distance %4d: gain %.2f\n", distance, table[distance]);
        nanosleep(&pause, NULL);
    }

    ALenum error = alGetError();
    if (error != AL_NO_ERROR)
        fprintf(stderr, "OpenAL reports: %s\n", alGetString(error));
    alcMakeContextCurrent(NULL);
    alcDestroyContext(context);
    alcCloseDevice(device);
    return error != AL_NO_ERROR;
}
