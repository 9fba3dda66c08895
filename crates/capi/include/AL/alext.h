/* The extensions of aloud. Each has a macro of its name.
 *
 * Find their functions with alGetProcAddress or alcGetProcAddress, so that a program also starts on
 * other libraries, or define AL_ALEXT_PROTOTYPES to call them directly. */

#ifndef AL_ALEXT_H
#define AL_ALEXT_H

#include <stddef.h>
#include <stdint.h>

#include "al.h"
#include "alc.h"
#include "efx.h"

#ifdef __cplusplus
extern "C" {
#endif

#define AL_EXT_ALAW 1
#define AL_FORMAT_MONO_ALAW_EXT 0x10016
#define AL_FORMAT_STEREO_ALAW_EXT 0x10017

/* A distance model that looks gains up in a table of the context. With the distance held between
 * the reference and maximum distances, the gain is the entry at
 *
 *     rolloff * (distance - reference) / (maximum - reference) * (size - 1)
 *
 * The table is copied, and a size of 0 deletes it. Choose it with
 * alDistanceModel(AL_ATTENUATION_TABLE_EXT), and read it with alGetFloatv. */
#define AL_EXT_attenuation_table 1
#define AL_ATTENUATION_TABLE_EXT 0xD010
#define AL_ATTENUATION_TABLE_SIZE_EXT 0xC010
typedef void (AL_APIENTRY *LPALATTENUATIONTABLEEXT)(
    ALenum target, ALsizei size, const ALfloat *table);
#ifdef AL_ALEXT_PROTOTYPES
AL_API void AL_APIENTRY alAttenuationTableEXT(ALenum target, ALsizei size, const ALfloat *table);
#endif

#define AL_EXT_DOUBLE 1
#define AL_FORMAT_MONO_DOUBLE_EXT 0x10012
#define AL_FORMAT_STEREO_DOUBLE_EXT 0x10013

#define AL_EXT_EXPONENT_DISTANCE 1

#define AL_EXT_FLOAT32 1
#define AL_FORMAT_MONO_FLOAT32 0x10010
#define AL_FORMAT_STEREO_FLOAT32 0x10011

#define AL_EXT_IMA4 1
#define AL_FORMAT_MONO_IMA4 0x1300
#define AL_FORMAT_STEREO_IMA4 0x1301

#define AL_EXT_LINEAR_DISTANCE 1

#define AL_EXT_MCFORMATS 1
#define AL_FORMAT_QUAD8 0x1204
#define AL_FORMAT_QUAD16 0x1205
#define AL_FORMAT_QUAD32 0x1206
#define AL_FORMAT_REAR8 0x1207
#define AL_FORMAT_REAR16 0x1208
#define AL_FORMAT_REAR32 0x1209
#define AL_FORMAT_51CHN8 0x120A
#define AL_FORMAT_51CHN16 0x120B
#define AL_FORMAT_51CHN32 0x120C
#define AL_FORMAT_61CHN8 0x120D
#define AL_FORMAT_61CHN16 0x120E
#define AL_FORMAT_61CHN32 0x120F
#define AL_FORMAT_71CHN8 0x1210
#define AL_FORMAT_71CHN16 0x1211
#define AL_FORMAT_71CHN32 0x1212

#define AL_EXT_MULAW 1
#define AL_FORMAT_MONO_MULAW_EXT 0x10014
#define AL_FORMAT_STEREO_MULAW_EXT 0x10015

#define AL_EXT_MULAW_MCFORMATS 1
#define AL_FORMAT_MONO_MULAW 0x10014
#define AL_FORMAT_STEREO_MULAW 0x10015
#define AL_FORMAT_QUAD_MULAW 0x10021
#define AL_FORMAT_REAR_MULAW 0x10022
#define AL_FORMAT_51CHN_MULAW 0x10023
#define AL_FORMAT_61CHN_MULAW 0x10024
#define AL_FORMAT_71CHN_MULAW 0x10025

#define AL_EXT_OFFSET 1

#define AL_EXT_source_distance_model 1
#define AL_SOURCE_DISTANCE_MODEL 0x0200

#define AL_EXT_STEREO_ANGLES 1
#define AL_STEREO_ANGLES 0x1030

#define AL_SOFT_block_alignment 1
#define AL_UNPACK_BLOCK_ALIGNMENT_SOFT 0x200C
#define AL_PACK_BLOCK_ALIGNMENT_SOFT 0x200D

#define AL_SOFT_buffer_length_query 1
#define AL_BYTE_LENGTH_SOFT 0x2009
#define AL_SAMPLE_LENGTH_SOFT 0x200A
#define AL_SEC_LENGTH_SOFT 0x200B

#define AL_SOFT_callback_buffer 1
#define AL_BUFFER_CALLBACK_FUNCTION_SOFT 0x19A0
#define AL_BUFFER_CALLBACK_USER_PARAM_SOFT 0x19A1
typedef ALsizei (AL_APIENTRY *ALBUFFERCALLBACKTYPESOFT)(ALvoid *user, ALvoid *data, ALsizei size);
typedef void (AL_APIENTRY *LPALBUFFERCALLBACKSOFT)(
    ALuint buffer, ALenum format, ALsizei rate, ALBUFFERCALLBACKTYPESOFT callback, ALvoid *user);
typedef void (AL_APIENTRY *LPALGETBUFFERPTRSOFT)(ALuint buffer, ALenum param, ALvoid **value);
typedef void (AL_APIENTRY *LPALGETBUFFERPTRVSOFT)(ALuint buffer, ALenum param, ALvoid **values);
typedef void (AL_APIENTRY *LPALGETBUFFER3PTRSOFT)(
    ALuint buffer, ALenum param, ALvoid **x, ALvoid **y, ALvoid **z);
#ifdef AL_ALEXT_PROTOTYPES
AL_API void AL_APIENTRY alBufferCallbackSOFT(
    ALuint buffer, ALenum format, ALsizei rate, ALBUFFERCALLBACKTYPESOFT callback, ALvoid *user);
AL_API void AL_APIENTRY alGetBufferPtrSOFT(ALuint buffer, ALenum param, ALvoid **value);
AL_API void AL_APIENTRY alGetBufferPtrvSOFT(ALuint buffer, ALenum param, ALvoid **values);
AL_API void AL_APIENTRY alGetBuffer3PtrSOFT(
    ALuint buffer, ALenum param, ALvoid **x, ALvoid **y, ALvoid **z);
#endif

#define AL_SOFT_deferred_updates 1
#define AL_DEFERRED_UPDATES_SOFT 0xC002
typedef void (AL_APIENTRY *LPALDEFERUPDATESSOFT)(void);
typedef void (AL_APIENTRY *LPALPROCESSUPDATESSOFT)(void);
#ifdef AL_ALEXT_PROTOTYPES
AL_API void AL_APIENTRY alDeferUpdatesSOFT(void);
AL_API void AL_APIENTRY alProcessUpdatesSOFT(void);
#endif

#define AL_SOFT_direct_channels 1
#define AL_DIRECT_CHANNELS_SOFT 0x1033

#define AL_SOFT_direct_channels_remix 1
#define AL_DROP_UNMATCHED_SOFT 1
#define AL_REMIX_UNMATCHED_SOFT 2

#define AL_SOFT_events 1
#define AL_EVENT_CALLBACK_FUNCTION_SOFT 0x19A2
#define AL_EVENT_CALLBACK_USER_PARAM_SOFT 0x19A3
#define AL_EVENT_TYPE_BUFFER_COMPLETED_SOFT 0x19A4
#define AL_EVENT_TYPE_SOURCE_STATE_CHANGED_SOFT 0x19A5
#define AL_EVENT_TYPE_DISCONNECTED_SOFT 0x19A6
typedef void (AL_APIENTRY *ALEVENTPROCSOFT)(
    ALenum kind, ALuint object, ALuint param, ALsizei length, const ALchar *message, ALvoid *user);
typedef void (AL_APIENTRY *LPALEVENTCONTROLSOFT)(
    ALsizei count, const ALenum *types, ALboolean enable);
typedef void (AL_APIENTRY *LPALEVENTCALLBACKSOFT)(ALEVENTPROCSOFT callback, ALvoid *user);
typedef ALvoid *(AL_APIENTRY *LPALGETPOINTERSOFT)(ALenum param);
typedef void (AL_APIENTRY *LPALGETPOINTERVSOFT)(ALenum param, ALvoid **values);
#ifdef AL_ALEXT_PROTOTYPES
AL_API void AL_APIENTRY alEventControlSOFT(ALsizei count, const ALenum *types, ALboolean enable);
AL_API void AL_APIENTRY alEventCallbackSOFT(ALEVENTPROCSOFT callback, ALvoid *user);
AL_API ALvoid *AL_APIENTRY alGetPointerSOFT(ALenum param);
AL_API void AL_APIENTRY alGetPointervSOFT(ALenum param, ALvoid **values);
#endif

#define AL_SOFT_gain_clamp_ex 1
#define AL_GAIN_LIMIT_SOFT 0x200E

#define AL_SOFT_loop_points 1
#define AL_LOOP_POINTS_SOFT 0x2015

#define AL_SOFT_MSADPCM 1
#define AL_FORMAT_MONO_MSADPCM_SOFT 0x1302
#define AL_FORMAT_STEREO_MSADPCM_SOFT 0x1303

#define AL_SOFT_source_latency 1
#define AL_SAMPLE_OFFSET_LATENCY_SOFT 0x1200
#define AL_SEC_OFFSET_LATENCY_SOFT 0x1201
typedef int64_t ALint64SOFT;
typedef uint64_t ALuint64SOFT;
typedef void (AL_APIENTRY *LPALGETSOURCEDSOFT)(ALuint source, ALenum param, ALdouble *value);
typedef void (AL_APIENTRY *LPALGETSOURCE3DSOFT)(
    ALuint source, ALenum param, ALdouble *x, ALdouble *y, ALdouble *z);
typedef void (AL_APIENTRY *LPALGETSOURCEDVSOFT)(ALuint source, ALenum param, ALdouble *values);
typedef void (AL_APIENTRY *LPALGETSOURCEI64SOFT)(ALuint source, ALenum param, ALint64SOFT *value);
typedef void (AL_APIENTRY *LPALGETSOURCE3I64SOFT)(
    ALuint source, ALenum param, ALint64SOFT *x, ALint64SOFT *y, ALint64SOFT *z);
typedef void (AL_APIENTRY *LPALGETSOURCEI64VSOFT)(ALuint source, ALenum param, ALint64SOFT *values);
typedef void (AL_APIENTRY *LPALSOURCEDSOFT)(ALuint source, ALenum param, ALdouble value);
typedef void (AL_APIENTRY *LPALSOURCE3DSOFT)(
    ALuint source, ALenum param, ALdouble x, ALdouble y, ALdouble z);
typedef void (AL_APIENTRY *LPALSOURCEDVSOFT)(ALuint source, ALenum param, const ALdouble *values);
typedef void (AL_APIENTRY *LPALSOURCEI64SOFT)(ALuint source, ALenum param, ALint64SOFT value);
typedef void (AL_APIENTRY *LPALSOURCE3I64SOFT)(
    ALuint source, ALenum param, ALint64SOFT x, ALint64SOFT y, ALint64SOFT z);
typedef void (AL_APIENTRY *LPALSOURCEI64VSOFT)(
    ALuint source, ALenum param, const ALint64SOFT *values);

#ifdef AL_ALEXT_PROTOTYPES
AL_API void AL_APIENTRY alGetSourcedSOFT(ALuint source, ALenum param, ALdouble *value);
AL_API void AL_APIENTRY alGetSource3dSOFT(
    ALuint source, ALenum param, ALdouble *x, ALdouble *y, ALdouble *z);
AL_API void AL_APIENTRY alGetSourcedvSOFT(ALuint source, ALenum param, ALdouble *values);
AL_API void AL_APIENTRY alGetSourcei64SOFT(ALuint source, ALenum param, ALint64SOFT *value);
AL_API void AL_APIENTRY alGetSource3i64SOFT(
    ALuint source, ALenum param, ALint64SOFT *x, ALint64SOFT *y, ALint64SOFT *z);
AL_API void AL_APIENTRY alGetSourcei64vSOFT(ALuint source, ALenum param, ALint64SOFT *values);
AL_API void AL_APIENTRY alSourcedSOFT(ALuint source, ALenum param, ALdouble value);
AL_API void AL_APIENTRY alSource3dSOFT(
    ALuint source, ALenum param, ALdouble x, ALdouble y, ALdouble z);
AL_API void AL_APIENTRY alSourcedvSOFT(ALuint source, ALenum param, const ALdouble *values);
AL_API void AL_APIENTRY alSourcei64SOFT(ALuint source, ALenum param, ALint64SOFT value);
AL_API void AL_APIENTRY alSource3i64SOFT(
    ALuint source, ALenum param, ALint64SOFT x, ALint64SOFT y, ALint64SOFT z);
AL_API void AL_APIENTRY alSourcei64vSOFT(ALuint source, ALenum param, const ALint64SOFT *values);
#endif

/* It shares the tokens of AL_SOFT_buffer_length_query. */
#define AL_SOFT_source_length 1

#define AL_SOFT_source_resampler 1
#define AL_NUM_RESAMPLERS_SOFT 0x1210
#define AL_DEFAULT_RESAMPLER_SOFT 0x1211
#define AL_SOURCE_RESAMPLER_SOFT 0x1212
#define AL_RESAMPLER_NAME_SOFT 0x1213
typedef const ALchar *(AL_APIENTRY *LPALGETSTRINGISOFT)(ALenum param, ALsizei index);
#ifdef AL_ALEXT_PROTOTYPES
AL_API const ALchar *AL_APIENTRY alGetStringiSOFT(ALenum param, ALsizei index);
#endif

#define AL_SOFT_source_spatialize 1
#define AL_SOURCE_SPATIALIZE_SOFT 0x1214
#define AL_AUTO_SOFT 2

#define AL_SOFT_source_start_delay 1
typedef void (AL_APIENTRY *LPALSOURCEPLAYATTIMESOFT)(ALuint source, ALint64SOFT time);
typedef void (AL_APIENTRY *LPALSOURCEPLAYATTIMEVSOFT)(
    ALsizei count, const ALuint *sources, ALint64SOFT time);
#ifdef AL_ALEXT_PROTOTYPES
AL_API void AL_APIENTRY alSourcePlayAtTimeSOFT(ALuint source, ALint64SOFT time);
AL_API void AL_APIENTRY alSourcePlayAtTimevSOFT(
    ALsizei count, const ALuint *sources, ALint64SOFT time);
#endif

#define ALC_EXT_disconnect 1
#define ALC_CONNECTED 0x0313

#define ALC_EXT_thread_local_context 1
typedef ALCboolean (ALC_APIENTRY *LPALCSETTHREADCONTEXT)(ALCcontext *context);
typedef LPALCSETTHREADCONTEXT PFNALCSETTHREADCONTEXTPROC;
typedef ALCcontext *(ALC_APIENTRY *LPALCGETTHREADCONTEXT)(void);
typedef LPALCGETTHREADCONTEXT PFNALCGETTHREADCONTEXTPROC;
#ifdef AL_ALEXT_PROTOTYPES
ALC_API ALCboolean ALC_APIENTRY alcSetThreadContext(ALCcontext *context);
ALC_API ALCcontext *ALC_APIENTRY alcGetThreadContext(void);
#endif

#define ALC_SOFT_device_clock 1
#define ALC_DEVICE_CLOCK_SOFT 0x1600
#define ALC_DEVICE_LATENCY_SOFT 0x1601
#define ALC_DEVICE_CLOCK_LATENCY_SOFT 0x1602
#define AL_SAMPLE_OFFSET_CLOCK_SOFT 0x1202
#define AL_SEC_OFFSET_CLOCK_SOFT 0x1203
typedef int64_t ALCint64SOFT;
typedef uint64_t ALCuint64SOFT;
typedef void (ALC_APIENTRY *LPALCGETINTEGER64VSOFT)(
    ALCdevice *device, ALCenum param, ALCsizei size, ALCint64SOFT *values);
#ifdef AL_ALEXT_PROTOTYPES
ALC_API void ALC_APIENTRY alcGetInteger64vSOFT(
    ALCdevice *device, ALCenum param, ALCsizei size, ALCint64SOFT *values);
#endif

#define ALC_SOFT_HRTF 1
#define ALC_HRTF_SOFT 0x1992
#define ALC_DONT_CARE_SOFT 2
#define ALC_HRTF_STATUS_SOFT 0x1993
#define ALC_HRTF_DISABLED_SOFT 0
#define ALC_HRTF_ENABLED_SOFT 1
#define ALC_HRTF_DENIED_SOFT 2
#define ALC_HRTF_REQUIRED_SOFT 3
#define ALC_HRTF_HEADPHONES_DETECTED_SOFT 4
#define ALC_HRTF_UNSUPPORTED_FORMAT_SOFT 5
#define ALC_NUM_HRTF_SPECIFIERS_SOFT 0x1994
#define ALC_HRTF_SPECIFIER_SOFT 0x1995
#define ALC_HRTF_ID_SOFT 0x1996
typedef ALCboolean (ALC_APIENTRY *LPALCRESETDEVICESOFT)(
    ALCdevice *device, const ALCint *attributes);
typedef const ALCchar *(ALC_APIENTRY *LPALCGETSTRINGISOFT)(
    ALCdevice *device, ALCenum param, ALCsizei index);
#ifdef AL_ALEXT_PROTOTYPES
ALC_API ALCboolean ALC_APIENTRY alcResetDeviceSOFT(ALCdevice *device, const ALCint *attributes);
ALC_API const ALCchar *ALC_APIENTRY alcGetStringiSOFT(
    ALCdevice *device, ALCenum param, ALCsizei index);
#endif

#define ALC_SOFT_loopback 1
#define ALC_FORMAT_CHANNELS_SOFT 0x1990
#define ALC_FORMAT_TYPE_SOFT 0x1991
#define ALC_BYTE_SOFT 0x1400
#define ALC_UNSIGNED_BYTE_SOFT 0x1401
#define ALC_SHORT_SOFT 0x1402
#define ALC_UNSIGNED_SHORT_SOFT 0x1403
#define ALC_INT_SOFT 0x1404
#define ALC_UNSIGNED_INT_SOFT 0x1405
#define ALC_FLOAT_SOFT 0x1406
#define ALC_MONO_SOFT 0x1500
#define ALC_STEREO_SOFT 0x1501
#define ALC_QUAD_SOFT 0x1503
#define ALC_5POINT1_SOFT 0x1504
#define ALC_6POINT1_SOFT 0x1505
#define ALC_7POINT1_SOFT 0x1506
typedef ALCdevice *(ALC_APIENTRY *LPALCLOOPBACKOPENDEVICESOFT)(const ALCchar *name);
typedef ALCboolean (ALC_APIENTRY *LPALCISRENDERFORMATSUPPORTEDSOFT)(
    ALCdevice *device, ALCsizei rate, ALCenum channels, ALCenum sample_type);
typedef void (ALC_APIENTRY *LPALCRENDERSAMPLESSOFT)(
    ALCdevice *device, ALCvoid *buffer, ALCsizei frames);
#ifdef AL_ALEXT_PROTOTYPES
ALC_API ALCdevice *ALC_APIENTRY alcLoopbackOpenDeviceSOFT(const ALCchar *name);
ALC_API ALCboolean ALC_APIENTRY alcIsRenderFormatSupportedSOFT(
    ALCdevice *device, ALCsizei rate, ALCenum channels, ALCenum sample_type);
ALC_API void ALC_APIENTRY alcRenderSamplesSOFT(ALCdevice *device, ALCvoid *buffer, ALCsizei frames);
#endif

#define ALC_SOFT_output_limiter 1
#define ALC_OUTPUT_LIMITER_SOFT 0x199A

#define ALC_SOFT_pause_device 1
typedef void (ALC_APIENTRY *LPALCDEVICEPAUSESOFT)(ALCdevice *device);
typedef void (ALC_APIENTRY *LPALCDEVICERESUMESOFT)(ALCdevice *device);
#ifdef AL_ALEXT_PROTOTYPES
ALC_API void ALC_APIENTRY alcDevicePauseSOFT(ALCdevice *device);
ALC_API void ALC_APIENTRY alcDeviceResumeSOFT(ALCdevice *device);
#endif

#define ALC_SOFT_reopen_device 1
typedef ALCboolean (ALC_APIENTRY *LPALCREOPENDEVICESOFT)(
    ALCdevice *device, const ALCchar *name, const ALCint *attributes);
#ifdef AL_ALEXT_PROTOTYPES
ALC_API ALCboolean ALC_APIENTRY alcReopenDeviceSOFT(
    ALCdevice *device, const ALCchar *name, const ALCint *attributes);
#endif

#define ALC_SOFT_system_events 1
#define ALC_PLAYBACK_DEVICE_SOFT 0x19D4
#define ALC_CAPTURE_DEVICE_SOFT 0x19D5
#define ALC_EVENT_TYPE_DEFAULT_DEVICE_CHANGED_SOFT 0x19D6
#define ALC_EVENT_TYPE_DEVICE_ADDED_SOFT 0x19D7
#define ALC_EVENT_TYPE_DEVICE_REMOVED_SOFT 0x19D8
#define ALC_EVENT_SUPPORTED_SOFT 0x19D9
#define ALC_EVENT_NOT_SUPPORTED_SOFT 0x19DA
typedef void (ALC_APIENTRY *ALCEVENTPROCTYPESOFT)(
    ALCenum kind, ALCenum device_kind, ALCdevice *device, ALCsizei length, const ALCchar *message,
    ALCvoid *user);
typedef ALCenum (ALC_APIENTRY *LPALCEVENTISSUPPORTEDSOFT)(ALCenum kind, ALCenum device_kind);
typedef ALCboolean (ALC_APIENTRY *LPALCEVENTCONTROLSOFT)(
    ALCsizei count, const ALCenum *kinds, ALCboolean enable);
typedef void (ALC_APIENTRY *LPALCEVENTCALLBACKSOFT)(ALCEVENTPROCTYPESOFT callback, ALCvoid *user);
#ifdef AL_ALEXT_PROTOTYPES
ALC_API ALCenum ALC_APIENTRY alcEventIsSupportedSOFT(ALCenum kind, ALCenum device_kind);
ALC_API ALCboolean ALC_APIENTRY alcEventControlSOFT(
    ALCsizei count, const ALCenum *kinds, ALCboolean enable);
ALC_API void ALC_APIENTRY alcEventCallbackSOFT(ALCEVENTPROCTYPESOFT callback, ALCvoid *user);
#endif

#ifdef __cplusplus
}
#endif

#endif /* AL_ALEXT_H */
