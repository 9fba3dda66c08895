//! The table of a source's properties, in which each is described once.

/// Passes the table to the macro `$consumer`. Core makes the structs, settings and checks from it,
/// the C library its getters and setters, and the `aloud` crate a check that it has its methods.
///
/// | Part of a row | Meaning |
/// |---|---|
/// | `4 Gain` | Its tag in recordings, and its variant of `SourceSetting` and `Property` |
/// | `gain: f32 = 1.0` | Its field, type and default |
/// | `al:` | Its token, if C has it as a plain value |
/// | `rust:` | Its setter and getter on `Source` |
/// | `range:` | The `Range` of each of its floats, and what an error calls one |
///
/// Recordings rely on a row's tag, field name and default, so those never change.
#[doc(hidden)]
#[macro_export]
macro_rules! source_properties {
    ($consumer:ident) => {
        $consumer! {
            // In every source, and copied into every snapshot of it.
            params {
                1 Position {
                    position: [f32; 3] = [0.0; 3],
                    al: AL_POSITION,
                    rust: set_position / position,
                    range: FINITE as "a part of the position",
                }
                2 Velocity {
                    velocity: [f32; 3] = [0.0; 3],
                    al: AL_VELOCITY,
                    rust: set_velocity / velocity,
                    range: FINITE as "a part of the velocity",
                }
                3 Direction {
                    direction: [f32; 3] = [0.0; 3],
                    al: AL_DIRECTION,
                    rust: set_direction / direction,
                    range: FINITE as "a part of the direction",
                }
                4 Gain {
                    gain: f32 = 1.0,
                    al: AL_GAIN,
                    rust: set_gain / gain,
                    range: NOT_NEGATIVE as "the gain",
                }
                5 Pitch {
                    pitch: f32 = 1.0,
                    al: AL_PITCH,
                    rust: set_pitch / pitch,
                    range: NOT_NEGATIVE as "the pitch",
                }
                6 MinGain {
                    min_gain: f32 = 0.0,
                    al: AL_MIN_GAIN,
                    rust: set_min_gain / min_gain,
                    range: NOT_NEGATIVE as "the minimum gain",
                }
                7 MaxGain {
                    max_gain: f32 = 1.0,
                    al: AL_MAX_GAIN,
                    rust: set_max_gain / max_gain,
                    range: NOT_NEGATIVE as "the maximum gain",
                }
                8 ReferenceDistance {
                    reference_distance: f32 = 1.0,
                    al: AL_REFERENCE_DISTANCE,
                    rust: set_reference_distance / reference_distance,
                    range: NOT_NEGATIVE as "the reference distance",
                }
                9 MaxDistance {
                    max_distance: f32 = f32::MAX,
                    al: AL_MAX_DISTANCE,
                    rust: set_max_distance / max_distance,
                    range: UP_TO_INFINITY as "the maximum distance",
                }
                10 RolloffFactor {
                    rolloff_factor: f32 = 1.0,
                    al: AL_ROLLOFF_FACTOR,
                    rust: set_rolloff_factor / rolloff_factor,
                    range: NOT_NEGATIVE as "the roll-off factor",
                }
                11 ConeInnerAngle {
                    cone_inner_angle: f32 = 360.0,
                    al: AL_CONE_INNER_ANGLE,
                    rust: set_cone_inner_angle / cone_inner_angle,
                    range: DEGREES as "the cone's inner angle",
                }
                12 ConeOuterAngle {
                    cone_outer_angle: f32 = 360.0,
                    al: AL_CONE_OUTER_ANGLE,
                    rust: set_cone_outer_angle / cone_outer_angle,
                    range: DEGREES as "the cone's outer angle",
                }
                13 ConeOuterGain {
                    cone_outer_gain: f32 = 0.0,
                    al: AL_CONE_OUTER_GAIN,
                    rust: set_cone_outer_gain / cone_outer_gain,
                    range: UNIT as "the cone's outer gain",
                }
                14 Priority {
                    priority: i32 = 0,
                    rust: set_priority / priority,
                }
                15 Relative {
                    relative: bool = false,
                    al: AL_SOURCE_RELATIVE,
                    rust: set_relative / is_relative,
                }
                16 Looping {
                    looping: bool = false,
                    al: AL_LOOPING,
                    rust: set_looping / is_looping,
                }
                17 Resampler {
                    resampler: Resampler = Resampler::Cubic,
                    al: AL_SOURCE_RESAMPLER_SOFT,
                    rust: set_resampler / resampler,
                }
                18 Spatialize {
                    spatialize: Spatialize = Spatialize::Auto,
                    al: AL_SOURCE_SPATIALIZE_SOFT,
                    rust: set_spatialize / spatialize,
                }
                19 Routing {
                    routing: Routing = Routing::Virtual,
                    al: AL_DIRECT_CHANNELS_SOFT,
                    rust: set_routing / routing,
                }
                20 Underrun {
                    underrun: Underrun = Underrun::Stop,
                    rust: set_underrun / underrun,
                }
                21 DistanceModel {
                    distance_model: DistanceModel = DistanceModel::InverseClamped,
                    al: AL_DISTANCE_MODEL,
                    rust: set_distance_model / distance_model,
                }
                24 DirectFilter {
                    direct_filter: Filter = Filter::NONE,
                    rust: set_filter / filter,
                }
            }
            // Allocated when the first of them is set.
            extras {
                22 StereoAngles {
                    stereo_angles: [f32; 2] = [FRAC_PI_6, -FRAC_PI_6],
                    al: AL_STEREO_ANGLES,
                    rust: set_stereo_angles / stereo_angles,
                    range: FINITE as "a stereo angle",
                }
                23 Pan {
                    pan: Option<f32> = None,
                    rust: set_pan / pan,
                    range: SIGNED_UNIT as "the pan",
                }
                25 DopplerFactor {
                    doppler_factor: f32 = 1.0,
                    al: AL_DOPPLER_FACTOR,
                    rust: set_doppler_factor / doppler_factor,
                    range: UNIT as "the Doppler factor",
                }
                26 AirAbsorption {
                    air_absorption: f32 = 0.0,
                    al: AL_AIR_ABSORPTION_FACTOR,
                    rust: set_air_absorption / air_absorption,
                    range: UP_TO_TEN as "air absorption",
                }
                27 RoomRolloffFactor {
                    room_rolloff_factor: f32 = 0.0,
                    al: AL_ROOM_ROLLOFF_FACTOR,
                    rust: set_room_rolloff_factor / room_rolloff_factor,
                    range: UP_TO_TEN as "the room roll-off factor",
                }
                28 ConeOuterGainHf {
                    cone_outer_gain_hf: f32 = 1.0,
                    al: AL_CONE_OUTER_GAINHF,
                    rust: set_cone_outer_gain_hf / cone_outer_gain_hf,
                    range: UNIT as "the cone's outer high-frequency gain",
                }
                29 AutoDirectHf {
                    auto_direct_hf: bool = true,
                    al: AL_DIRECT_FILTER_GAINHF_AUTO,
                    rust: set_auto_direct_hf / has_auto_direct_hf,
                }
                30 AutoSendGain {
                    auto_send_gain: bool = true,
                    al: AL_AUXILIARY_SEND_FILTER_GAIN_AUTO,
                    rust: set_auto_send_gain / has_auto_send_gain,
                }
                31 AutoSendHf {
                    auto_send_hf: bool = true,
                    al: AL_AUXILIARY_SEND_FILTER_GAINHF_AUTO,
                    rust: set_auto_send_hf / has_auto_send_hf,
                }
                32 Radius {
                    radius: f32 = 0.0,
                    al: AL_SOURCE_RADIUS,
                    rust: set_radius / radius,
                    range: NOT_NEGATIVE as "the radius",
                }
                33 BalanceEnabled {
                    balance_enabled: bool = false,
                    al: AL_PANNING_ENABLED_SOFT,
                    rust: set_balance_enabled / is_balance_enabled,
                }
                34 Balance {
                    balance: f32 = 0.0,
                    al: AL_PAN_SOFT,
                    rust: set_balance / balance,
                    range: SIGNED_UNIT as "the balance",
                }
                35 Forward {
                    forward: [f32; 3] = [0.0, 0.0, -1.0],
                    rust: set_forward / forward,
                    range: FINITE as "a part of the orientation",
                }
                36 Up {
                    up: [f32; 3] = [0.0, 1.0, 0.0],
                    rust: set_up / up,
                    range: FINITE as "a part of the orientation",
                }
                37 SuperStereo {
                    super_stereo: bool = false,
                    al: AL_STEREO_MODE_SOFT,
                    rust: set_super_stereo / is_super_stereo,
                }
                38 SuperStereoWidth {
                    super_stereo_width: f32 = 0.46,
                    al: AL_SUPER_STEREO_WIDTH_SOFT,
                    rust: set_super_stereo_width / super_stereo_width,
                    range: UNIT as "the width of super stereo",
                }
            }
        }
    };
}
