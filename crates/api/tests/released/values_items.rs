use super::*;

// AttenuationTable
const _: () = {
    fn traits() where AttenuationTable: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone +
        PartialEq + Debug {}
    const _: fn(&[f32]) -> Result<AttenuationTable> = AttenuationTable::new;
    const _: fn(&AttenuationTable) -> &[f32] = AttenuationTable::gains;
};

// BufferId
const _: () = {
    fn traits() where BufferId: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + PartialEq + Eq + Hash + PartialOrd + Ord + Display {}
};

// BufferInfo
const _: () = {
    fn traits() where BufferInfo: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug +
        Default {}
    const _: fn(&BufferInfo) -> Option<Format> = BufferInfo::format;
    const _: fn(&BufferInfo) -> u32 = BufferInfo::rate;
    const _: fn(&BufferInfo) -> usize = BufferInfo::channels;
    const _: fn(&BufferInfo) -> u32 = BufferInfo::bits;
    const _: fn(&BufferInfo) -> u64 = BufferInfo::size;
    const _: fn(&BufferInfo) -> u64 = BufferInfo::frames;
    const _: fn(&BufferInfo) -> Duration = BufferInfo::duration;
    const _: fn(&BufferInfo) -> Range<u32> = BufferInfo::loop_points;
    const _: fn(&BufferInfo) -> bool = BufferInfo::has_callback;
};

// BufferState
const _: () = {
    fn traits() where BufferState: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + PartialEq + Eq + Hash {}
    fn variants(it: BufferState) { match it {
        BufferState::Unused => {}
        BufferState::Processed => {}
        BufferState::Pending => {}
    } }
};

// Channel
const _: () = {
    fn traits() where Channel: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + PartialEq + Eq + Hash {}
    fn variants(it: Channel) { match it {
        Channel::Left => {}
        Channel::Right => {}
        Channel::Centre => {}
        Channel::Lfe => {}
        Channel::RearLeft => {}
        Channel::RearRight => {}
        Channel::RearCentre => {}
        Channel::SideLeft => {}
        Channel::SideRight => {}
        _ => {}
    } }
};

// Connection
const _: () = {
    fn traits() where Connection: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + PartialEq + Eq + Hash {}
    fn variants(it: Connection) { match it {
        Connection::Connected => {}
        Connection::Reopening => {}
        Connection::Lost => {}
        _ => {}
    } }
};

// ContextId
const _: () = {
    fn traits() where ContextId: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + PartialEq + Eq + Hash + PartialOrd + Ord + Display {}
};

// DistanceModel
const _: () = {
    fn traits() where DistanceModel: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy
        + Debug + Default + PartialEq + Eq + Hash {}
    fn variants(it: DistanceModel) { match it {
        DistanceModel::None => {}
        DistanceModel::Inverse => {}
        DistanceModel::InverseClamped => {}
        DistanceModel::Linear => {}
        DistanceModel::LinearClamped => {}
        DistanceModel::Exponent => {}
        DistanceModel::ExponentClamped => {}
        DistanceModel::Table => {}
        _ => {}
    } }
};

// Encoding
const _: () = {
    fn traits() where Encoding: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + PartialEq + Eq + Hash {}
    fn variants(it: Encoding) { match it {
        Encoding::U8 => {}
        Encoding::I16 => {}
        Encoding::F32 => {}
        Encoding::F64 => {}
        Encoding::MuLaw => {}
        Encoding::ALaw => {}
        Encoding::Ima4 { block_frames } => { let _: (u32,) = (block_frames,); }
        Encoding::MsAdpcm { block_frames } => { let _: (u32,) = (block_frames,); }
        _ => {}
    } }
    const _: fn(Encoding) -> u32 = Encoding::bits;
};

// Filter
const _: () = {
    fn traits() where Filter: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + PartialEq + Default {}
    const _: fn(&Filter) -> &f32 = |it| &it.gain;
    const _: fn(&Filter) -> &f32 = |it| &it.gain_lf;
    const _: fn(&Filter) -> &f32 = |it| &it.gain_hf;
    const _: Filter = Filter::NONE;
    const fn low_pass(gain_hf: f32) -> Filter { Filter::low_pass(gain_hf) }
    const fn high_pass(gain_lf: f32) -> Filter { Filter::high_pass(gain_lf) }
    const fn band_pass(gain_lf: f32, gain_hf: f32) -> Filter { Filter::band_pass(gain_lf, gain_hf) }
    const fn with_gain(it: Filter, gain: f32) -> Filter { Filter::with_gain(it, gain) }
};

// Format
const _: () = {
    fn traits() where Format: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + PartialEq + Eq + Hash + Default + Display {}
    const _: fn(&Format) -> &Layout = |it| &it.layout;
    const _: fn(&Format) -> &u32 = |it| &it.rate;
    const fn new(layout: Layout, rate: u32) -> Format { Format::new(layout, rate) }
    const fn mono(rate: u32) -> Format { Format::mono(rate) }
    const fn stereo(rate: u32) -> Format { Format::stereo(rate) }
    const fn channels(it: Format) -> usize { Format::channels(it) }
    const _: fn(Format, Duration) -> u64 = Format::frames_in;
    const _: fn(Format, u64) -> Duration = Format::duration_of;
};

// Hrtf
const _: () = {
    fn traits() where Hrtf: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + PartialEq +
        Eq + Debug {}
    const _: fn() -> Hrtf = Hrtf::built_in;
    fn load(path: impl AsRef<Path>) -> std::result::Result<Hrtf, HrtfError> { Hrtf::load(path) }
    const _: fn(&Hrtf) -> &str = Hrtf::name;
};

// Layout
const _: () = {
    fn traits() where Layout: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + PartialEq + Eq + Hash + Display {}
    fn variants(it: Layout) { match it {
        Layout::Mono => {}
        Layout::Stereo => {}
        Layout::Rear => {}
        Layout::Quad => {}
        Layout::Surround51 => {}
        Layout::Surround61 => {}
        Layout::Surround71 => {}
        _ => {}
    } }
    const fn channels(it: Layout) -> &'static [Channel] { Layout::channels(it) }
    const fn count(it: Layout) -> usize { Layout::count(it) }
    const fn with_count(channels: usize) -> Option<Layout> { Layout::with_count(channels) }
    const _: fn(Layout, Channel) -> Option<usize> = Layout::index_of;
};

// Output
const _: () = {
    fn traits() where Output: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug {}
    const _: fn(&Output) -> &String = |it| &it.name;
    const _: fn(&Output) -> &Format = |it| &it.format;
    const _: fn(&Output) -> &backend::Pacing = |it| &it.pacing;
    const _: fn(&Output) -> &Connection = |it| &it.connection;
};

// Resampler
const _: () = {
    fn traits() where Resampler: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + Default + PartialEq + Eq + Hash {}
    fn variants(it: Resampler) { match it {
        Resampler::Nearest => {}
        Resampler::Linear => {}
        Resampler::Cubic => {}
        Resampler::Sinc => {}
        _ => {}
    } }
};

// Routing
const _: () = {
    fn traits() where Routing: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + Default + PartialEq + Eq + Hash {}
    fn variants(it: Routing) { match it {
        Routing::Virtual => {}
        Routing::Direct => {}
        Routing::DirectOnly => {}
        _ => {}
    } }
};

// SlotId
const _: () = {
    fn traits() where SlotId: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + PartialEq + Eq + Hash + PartialOrd + Ord + Display {}
};

// SourceId
const _: () = {
    fn traits() where SourceId: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + PartialEq + Eq + Hash + PartialOrd + Ord + Display {}
};

// SourceState
const _: () = {
    fn traits() where SourceState: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + Default + PartialEq + Eq + Hash {}
    fn variants(it: SourceState) { match it {
        SourceState::Initial => {}
        SourceState::Playing => {}
        SourceState::Paused => {}
        SourceState::Stopped => {}
    } }
};

// SourceType
const _: () = {
    fn traits() where SourceType: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + Default + PartialEq + Eq + Hash {}
    fn variants(it: SourceType) { match it {
        SourceType::Undetermined => {}
        SourceType::Static => {}
        SourceType::Streaming => {}
    } }
};

// Spatialize
const _: () = {
    fn traits() where Spatialize: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + Default + PartialEq + Eq + Hash {}
    fn variants(it: Spatialize) { match it {
        Spatialize::Auto => {}
        Spatialize::Always => {}
        Spatialize::Never => {}
    } }
};

// Stats
const _: () = {
    fn traits() where Stats: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug
        {}
    const _: fn(&Stats) -> &Duration = |it| &it.latency;
    const _: fn(&Stats) -> &u64 = |it| &it.underruns;
    const _: fn(&Stats) -> &usize = |it| &it.playing_voices;
    const _: fn(&Stats) -> &usize = |it| &it.mixed_voices;
    const _: fn(&Stats) -> &f32 = |it| &it.load;
};

// Underrun
const _: () = {
    fn traits() where Underrun: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy +
        Debug + Default + PartialEq + Eq + Hash {}
    fn variants(it: Underrun) { match it {
        Underrun::Stop => {}
        Underrun::Wait => {}
        _ => {}
    } }
};

// Sample
const _: () = {
    fn traits3() where f64: Sample {}
    fn traits2() where f32: Sample {}
    fn traits1() where i16: Sample {}
    fn traits() where u8: Sample {}
};

// read_table
const _: () = {
    fn call(path: impl AsRef<Path>) -> Result<AttenuationTable> { read_table(path) }
};

// read_table_lump
const _: () = {
    fn call(path: impl AsRef<Path>) -> Result<AttenuationTable> { read_table_lump(path) }
};

// limits
const _: () = {
    const _: usize = limits::DEFAULT_SOURCES;
    const _: usize = limits::MAX_SOURCES;
    const _: usize = limits::MAX_BUFFERS;
    const _: usize = limits::MAX_BUFFER_FRAMES;
    const _: usize = limits::MAX_QUEUE;
    const _: u64 = limits::MAX_QUEUE_FRAMES;
    const _: usize = limits::MAX_TABLE;
    const _: usize = limits::MAX_CONTEXTS;
    const _: usize = limits::MAX_SLOTS;
    const _: usize = limits::DEFAULT_SENDS;
    const _: usize = limits::MAX_SENDS;
    const _: f32 = limits::MAX_GAIN;
    const _: RangeInclusive<u32> = limits::BUFFER_RATES;
    const _: RangeInclusive<u32> = limits::OUTPUT_RATES;
};
