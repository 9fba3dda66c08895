use super::*;

// Buffer
const _: () = {
    fn traits() where Buffer: Send + Sync + Unpin + Clone + PartialEq + Eq + Debug {}
    const _: fn(&Buffer) -> BufferId = Buffer::id;
    fn fill<S: Sample>(it: &Buffer, format: Format, samples: &[S]) -> Result<()> { Buffer::fill(it,
        format, samples) }
    const _: fn(&Buffer, Format, Encoding, &[u8]) -> Result<()> = Buffer::fill_encoded;
    fn fill_with(it: &Buffer, format: Format, supply: impl FnMut(&mut [f32]) -> usize + Send +
        'static) -> Result<()> { Buffer::fill_with(it, format, supply) }
    const _: fn(&Buffer, Range<u32>) -> Result<()> = Buffer::set_loop_points;
    const _: fn(&Buffer) -> Result<BufferInfo> = Buffer::info;
    const _: fn(&Buffer) -> Result<BufferState> = Buffer::state;
    const _: fn(&Buffer) -> Result<()> = Buffer::delete;
};

// Context
const _: () = {
    fn traits() where Context: Send + Sync + Unpin + Clone + Debug {}
    const _: fn(&Context) -> ContextId = Context::id;
    const _: fn(&Context) -> &Device = Context::device;
    const _: fn(&Context) -> SourceBuilder = Context::source;
    const _: fn(&Context) -> Listener = Context::listener;
    fn create_effect_slot(it: &Context, effect: impl Into<effect::Effect>) -> Result<EffectSlot> {
        Context::create_effect_slot(it, effect) }
    fn batch<T>(it: &Context, changes: impl FnOnce() -> T) -> T { Context::batch(it, changes) }
    const _: fn(&Context, DistanceModel) -> Result<()> = Context::set_distance_model;
    const _: fn(&Context) -> DistanceModel = Context::distance_model;
    const _: fn(&Context, Option<&AttenuationTable>) -> Result<()> = Context::set_attenuation_table;
    const _: fn(&Context) -> Option<AttenuationTable> = Context::attenuation_table;
    const _: fn(&Context, bool) -> Result<()> = Context::set_source_distance_models;
    const _: fn(&Context) -> bool = Context::has_source_distance_models;
    const _: fn(&Context, f32) -> Result<()> = Context::set_doppler_factor;
    const _: fn(&Context) -> f32 = Context::doppler_factor;
    const _: fn(&Context, f32) -> Result<()> = Context::set_speed_of_sound;
    const _: fn(&Context) -> f32 = Context::speed_of_sound;
};

// Device
const _: () = {
    fn traits() where Device: Send + Sync + Unpin + Clone + Debug {}
    const _: fn() -> Result<Device> = Device::open_default;
    const _: fn(&str) -> Result<Device> = Device::open;
    const _: fn() -> Result<Vec<String>> = Device::outputs;
    fn with_backend(backend: impl Backend) -> Result<Device> { Device::with_backend(backend) }
    const _: fn(Format) -> (Device, Capture) = Device::offline;
    const _: fn(&Device) -> Result<Context> = Device::create_context;
    const _: fn(&Device) -> Result<Buffer> = Device::create_buffer;
    fn buffer<S: Sample>(it: &Device, format: Format, samples: &[S]) -> Result<Buffer> {
        Device::buffer(it, format, samples) }
    #[cfg(feature = "decode")]
    fn load(it: &Device, path: impl AsRef<Path>) -> Result<Buffer> { Device::load(it, path) }
    #[cfg(feature = "rodio")]
    const _: fn(&Device, Sound) -> Result<Buffer> = Device::decode;
    fn set_backend(it: &Device, backend: impl Backend) -> Result<()> { Device::set_backend(it,
        backend) }
    const _: fn(&Device) -> Output = Device::output;
    const _: fn(&Device, Option<Hrtf>) = Device::set_hrtf;
    const _: fn(&Device) -> Option<Hrtf> = Device::hrtf;
    const _: fn(&Device, bool) = Device::set_limiter;
    const _: fn(&Device) -> bool = Device::has_limiter;
    const _: fn(&Device, Option<usize>) = Device::set_voice_budget;
    const _: fn(&Device) -> Option<usize> = Device::voice_budget;
    const _: fn(&Device, usize) -> Result<()> = Device::set_max_sources;
    const _: fn(&Device, usize) -> Result<()> = Device::set_max_sends;
    const _: fn(&Device) = Device::pause;
    const _: fn(&Device) = Device::resume;
    const _: fn(&Device) -> Duration = Device::clock;
    fn record(it: &Device, path: impl AsRef<Path>) -> Result<()> { Device::record(it, path) }
    const _: fn(&Device) -> Result<()> = Device::stop_recording;
    const _: fn(&Device) -> Stats = Device::stats;
    const _: fn(&Device) -> Events = Device::events;
    fn on_event(it: &Device, handler: impl FnMut(Event) + Send + 'static) -> Result<Subscription> {
        Device::on_event(it, handler) }
    const _: fn(&Device) -> Option<Error> = Device::take_fault;
};

// Input
const _: () = {
    fn traits() where Input: Send + Sync + Unpin + Debug {}
    const _: fn(Option<&str>, Format, usize) -> Result<Input> = Input::open;
    const _: fn() -> Result<Vec<String>> = Input::names;
    const _: fn(&Input) -> String = Input::name;
    const _: fn(&Input) -> Format = Input::format;
    const _: fn(&Input) -> Result<()> = Input::start;
    const _: fn(&Input) = Input::stop;
    const _: fn(&Input) -> usize = Input::available;
    const _: fn(&Input, &mut [f32]) -> usize = Input::read;
    const _: fn(&Input) -> bool = Input::is_connected;
    const _: fn(&Input) -> Connection = Input::connection;
    const _: fn(&Input) -> Events = Input::events;
    fn on_event(it: &Input, handler: impl FnMut(Event) + Send + 'static) -> Result<Subscription> {
        Input::on_event(it, handler) }
};

// Listener
const _: () = {
    fn traits() where Listener: Send + Sync + Unpin + Clone + Debug {}
    const _: fn(&Listener, f32) -> Result<()> = Listener::set_gain;
    const _: fn(&Listener) -> f32 = Listener::gain;
    fn set_position(it: &Listener, position: impl Into<[f32; 3]>) -> Result<()> {
        Listener::set_position(it, position) }
    const _: fn(&Listener) -> [f32; 3] = Listener::position;
    fn set_velocity(it: &Listener, velocity: impl Into<[f32; 3]>) -> Result<()> {
        Listener::set_velocity(it, velocity) }
    const _: fn(&Listener) -> [f32; 3] = Listener::velocity;
    fn set_orientation(it: &Listener, forward: impl Into<[f32; 3]>, up: impl Into<[f32; 3]>) ->
        Result<()> { Listener::set_orientation(it, forward, up) }
    const _: fn(&Listener) -> ([f32; 3], [f32; 3]) = Listener::orientation;
    const _: fn(&Listener, f32) -> Result<()> = Listener::set_metres_per_unit;
    const _: fn(&Listener) -> f32 = Listener::metres_per_unit;
};

// EffectSlot
const _: () = {
    fn traits() where EffectSlot: Send + Sync + Unpin + Clone + Debug {}
    const _: fn(&EffectSlot) -> SlotId = EffectSlot::id;
    fn set_effect(it: &EffectSlot, effect: impl Into<effect::Effect>) -> Result<()> {
        EffectSlot::set_effect(it, effect) }
    const _: fn(&EffectSlot) -> effect::Effect = EffectSlot::effect;
    const _: fn(&EffectSlot, f32) -> Result<()> = EffectSlot::set_gain;
    const _: fn(&EffectSlot) -> f32 = EffectSlot::gain;
    const _: fn(&EffectSlot, bool) -> Result<()> = EffectSlot::set_auto_send;
    const _: fn(&EffectSlot) -> bool = EffectSlot::has_auto_send;
};

// Sound
#[cfg(feature = "rodio")]
const _: () = {
    fn traits() where Sound: Send + Unpin + Debug {}
    #[cfg(feature = "decode")]
    fn open(path: impl AsRef<Path>) -> Result<Sound> { Sound::open(path) }
    #[cfg(feature = "decode")]
    fn from_bytes(bytes: impl Into<Arc<[u8]>>) -> Result<Sound> { Sound::from_bytes(bytes) }
    fn from_source(source: impl rodio::Source + Send + 'static) -> Result<Sound> {
        Sound::from_source(source) }
    const _: fn(Sound) -> Sound = Sound::mono;
    const _: fn(&Sound) -> Format = Sound::format;
    const _: fn(&Sound) -> Option<Duration> = Sound::duration;
};

// Source
const _: () = {
    fn traits() where Source: Send + Sync + Unpin + Debug {}
    const _: fn(&Source, Filter) -> Result<()> = Source::set_filter;
    const _: fn(&Source) -> Filter = Source::filter;
    const _: fn(&Source, usize, &EffectSlot, Filter) -> Result<()> = Source::set_send;
    const _: fn(&Source, usize) -> Result<()> = Source::clear_send;
    const _: fn(&Source, f32) -> Result<()> = Source::set_air_absorption;
    const _: fn(&Source) -> f32 = Source::air_absorption;
    const _: fn(&Source, f32) -> Result<()> = Source::set_room_rolloff_factor;
    const _: fn(&Source) -> f32 = Source::room_rolloff_factor;
    const _: fn(&Source, f32) -> Result<()> = Source::set_cone_outer_gain_hf;
    const _: fn(&Source) -> f32 = Source::cone_outer_gain_hf;
    const _: fn(&Source, bool) -> Result<()> = Source::set_auto_direct_hf;
    const _: fn(&Source) -> bool = Source::has_auto_direct_hf;
    const _: fn(&Source, bool) -> Result<()> = Source::set_auto_send_gain;
    const _: fn(&Source) -> bool = Source::has_auto_send_gain;
    const _: fn(&Source, bool) -> Result<()> = Source::set_auto_send_hf;
    const _: fn(&Source) -> bool = Source::has_auto_send_hf;
    fn set_position(it: &Source, position: impl Into<[f32; 3]>) -> Result<()> {
        Source::set_position(it, position) }
    const _: fn(&Source) -> [f32; 3] = Source::position;
    fn set_velocity(it: &Source, velocity: impl Into<[f32; 3]>) -> Result<()> {
        Source::set_velocity(it, velocity) }
    const _: fn(&Source) -> [f32; 3] = Source::velocity;
    const _: fn(&Source, f32) -> Result<()> = Source::set_doppler_factor;
    const _: fn(&Source) -> f32 = Source::doppler_factor;
    fn set_direction(it: &Source, direction: impl Into<[f32; 3]>) -> Result<()> {
        Source::set_direction(it, direction) }
    const _: fn(&Source) -> [f32; 3] = Source::direction;
    const _: fn(&Source, bool) -> Result<()> = Source::set_relative;
    const _: fn(&Source) -> bool = Source::is_relative;
    const _: fn(&Source, Spatialize) -> Result<()> = Source::set_spatialize;
    const _: fn(&Source) -> Spatialize = Source::spatialize;
    const _: fn(&Source, f32) -> Result<()> = Source::set_reference_distance;
    const _: fn(&Source) -> f32 = Source::reference_distance;
    const _: fn(&Source, f32) -> Result<()> = Source::set_max_distance;
    const _: fn(&Source) -> f32 = Source::max_distance;
    const _: fn(&Source, f32) -> Result<()> = Source::set_rolloff_factor;
    const _: fn(&Source) -> f32 = Source::rolloff_factor;
    const _: fn(&Source, DistanceModel) -> Result<()> = Source::set_distance_model;
    const _: fn(&Source) -> DistanceModel = Source::distance_model;
    const _: fn(&Source, Option<&AttenuationTable>) -> Result<()> = Source::set_attenuation_table;
    const _: fn(&Source) -> Option<AttenuationTable> = Source::attenuation_table;
    const _: fn(&Source, f32) -> Result<()> = Source::set_cone_inner_angle;
    const _: fn(&Source) -> f32 = Source::cone_inner_angle;
    const _: fn(&Source, f32) -> Result<()> = Source::set_cone_outer_angle;
    const _: fn(&Source) -> f32 = Source::cone_outer_angle;
    const _: fn(&Source, f32) -> Result<()> = Source::set_cone_outer_gain;
    const _: fn(&Source) -> f32 = Source::cone_outer_gain;
    const _: fn(&Source, Option<f32>) -> Result<()> = Source::set_pan;
    const _: fn(&Source) -> Option<f32> = Source::pan;
    const _: fn(&Source, [f32; 2]) -> Result<()> = Source::set_stereo_angles;
    const _: fn(&Source) -> [f32; 2] = Source::stereo_angles;
    const _: fn(&Source, f32) -> Result<()> = Source::set_gain;
    const _: fn(&Source) -> f32 = Source::gain;
    const _: fn(&Source, f32, Duration) -> Result<()> = Source::fade_gain;
    const _: fn(&Source, f32) -> Result<()> = Source::set_min_gain;
    const _: fn(&Source) -> f32 = Source::min_gain;
    const _: fn(&Source, f32) -> Result<()> = Source::set_max_gain;
    const _: fn(&Source) -> f32 = Source::max_gain;
    const _: fn(&Source, f32) -> Result<()> = Source::set_pitch;
    const _: fn(&Source) -> f32 = Source::pitch;
    const _: fn(&Source, f32, Duration) -> Result<()> = Source::fade_pitch;
    const _: fn(&Source, Resampler) -> Result<()> = Source::set_resampler;
    const _: fn(&Source) -> Resampler = Source::resampler;
    const _: fn(&Source, Routing) -> Result<()> = Source::set_routing;
    const _: fn(&Source) -> Routing = Source::routing;
    const _: fn(&Source, i32) -> Result<()> = Source::set_priority;
    const _: fn(&Source) -> i32 = Source::priority;
    const _: fn(&Source) -> SourceId = Source::id;
    const _: fn(&Source) -> &Context = Source::context;
    const _: fn(&Source) -> Result<()> = Source::play;
    const _: fn(&Source, Duration) -> Result<()> = Source::play_at;
    const _: fn(&Source) -> Result<()> = Source::pause;
    const _: fn(&Source) -> Result<()> = Source::stop;
    const _: fn(&Source) -> Result<()> = Source::rewind;
    const _: fn(&Source, Duration) -> Result<()> = Source::fade_out;
    const _: fn(&Source) -> SourceState = Source::state;
    const _: fn(&Source) = Source::wait;
    const _: fn(&Source, bool) -> Result<()> = Source::set_looping;
    const _: fn(&Source) -> bool = Source::is_looping;
    const _: fn(&Source) -> Option<Format> = Source::format;
    const _: fn(&Source, u64) -> Result<()> = Source::seek_frame;
    const _: fn(&Source, Duration) -> Result<()> = Source::seek;
    const _: fn(&Source) -> u64 = Source::offset_frames;
    const _: fn(&Source) -> Duration = Source::offset;
    const _: fn(&Source) -> Option<u64> = Source::length_frames;
    const _: fn(&Source) -> Option<Duration> = Source::length;
    const _: fn(&Source) -> SourceType = Source::source_type;
    const _: fn(&Source, Option<&Buffer>) -> Result<()> = Source::set_buffer;
    const _: fn(&Source) -> Option<Buffer> = Source::buffer;
    const _: fn(&Source, &Buffer) -> Result<()> = Source::queue;
    const _: fn(&Source, usize) -> Result<Vec<Buffer>> = Source::unqueue;
    const _: fn(&Source) -> usize = Source::queued;
    const _: fn(&Source) -> usize = Source::processed;
    const _: fn(&Source, Underrun) -> Result<()> = Source::set_underrun;
    const _: fn(&Source) -> Underrun = Source::underrun;
};

// SourceBuilder
const _: () = {
    fn traits() where SourceBuilder: Send + Unpin + Debug {}
    const _: fn(SourceBuilder) -> Result<Source> = SourceBuilder::play;
    const _: fn(SourceBuilder) -> Result<Source> = SourceBuilder::build;
    const _: fn(SourceBuilder, &Buffer) -> SourceBuilder = SourceBuilder::buffer;
    #[cfg(feature = "rodio")]
    const _: fn(SourceBuilder, Sound) -> SourceBuilder = SourceBuilder::stream;
    const _: fn(SourceBuilder, bool) -> SourceBuilder = SourceBuilder::looping;
    const _: fn(SourceBuilder, Duration) -> SourceBuilder = SourceBuilder::offset;
    const _: fn(SourceBuilder, Duration) -> SourceBuilder = SourceBuilder::fade_in;
    const _: fn(SourceBuilder, &EffectSlot) -> SourceBuilder = SourceBuilder::send;
    const _: fn(SourceBuilder, f32, f32, f32) -> SourceBuilder = SourceBuilder::cone;
    fn position(it: SourceBuilder, position: impl Into<[f32; 3]>) -> SourceBuilder {
        SourceBuilder::position(it, position) }
    fn velocity(it: SourceBuilder, velocity: impl Into<[f32; 3]>) -> SourceBuilder {
        SourceBuilder::velocity(it, velocity) }
    fn direction(it: SourceBuilder, direction: impl Into<[f32; 3]>) -> SourceBuilder {
        SourceBuilder::direction(it, direction) }
    const _: fn(SourceBuilder, bool) -> SourceBuilder = SourceBuilder::relative;
    const _: fn(SourceBuilder, Spatialize) -> SourceBuilder = SourceBuilder::spatialize;
    const _: fn(SourceBuilder, f32) -> SourceBuilder = SourceBuilder::pan;
    const _: fn(SourceBuilder, f32) -> SourceBuilder = SourceBuilder::gain;
    const _: fn(SourceBuilder, f32) -> SourceBuilder = SourceBuilder::max_gain;
    const _: fn(SourceBuilder, f32) -> SourceBuilder = SourceBuilder::pitch;
    const _: fn(SourceBuilder, f32) -> SourceBuilder = SourceBuilder::reference_distance;
    const _: fn(SourceBuilder, f32) -> SourceBuilder = SourceBuilder::max_distance;
    const _: fn(SourceBuilder, f32) -> SourceBuilder = SourceBuilder::rolloff_factor;
    const _: fn(SourceBuilder, &AttenuationTable) -> SourceBuilder =
        SourceBuilder::attenuation_table;
    const _: fn(SourceBuilder, Filter) -> SourceBuilder = SourceBuilder::filter;
    const _: fn(SourceBuilder, Resampler) -> SourceBuilder = SourceBuilder::resampler;
    const _: fn(SourceBuilder, Routing) -> SourceBuilder = SourceBuilder::routing;
    const _: fn(SourceBuilder, i32) -> SourceBuilder = SourceBuilder::priority;
    const _: fn(SourceBuilder, Underrun) -> SourceBuilder = SourceBuilder::underrun;
};
