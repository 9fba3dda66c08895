use super::*;

// replay::Ending
const _: () = {
    fn traits() where replay::Ending: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone +
        Debug + PartialEq + Eq + Display {}
    fn variants(it: replay::Ending) { match it {
        replay::Ending::Complete => {}
        replay::Ending::Cut => {}
        replay::Ending::Abandoned(v0) => { let _: (String,) = (v0,); }
        _ => {}
    } }
};

// replay::Inspection
const _: () = {
    fn traits() where replay::Inspection: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Display
        + Clone + Debug {}
    fn of(path: impl AsRef<Path>) -> Result<replay::Inspection> { replay::Inspection::of(path) }
    const _: fn(&replay::Inspection) -> Duration = replay::Inspection::duration;
    const _: fn(&replay::Inspection) -> &replay::Ending = replay::Inspection::ending;
    const _: fn(&replay::Inspection) -> &[replay::Play] = replay::Inspection::plays;
    const _: fn(&replay::Inspection) -> &[replay::RefusedCall] = replay::Inspection::errors;
    const _: fn(&replay::Inspection) -> &[replay::Starvation] = replay::Inspection::starvations;
    const _: fn(&replay::Inspection) -> String = replay::Inspection::to_svg;
};

// replay::Play
const _: () = {
    fn traits() where replay::Play: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug
        {}
    const _: fn(&replay::Play) -> &SourceId = |it| &it.source;
    const _: fn(&replay::Play) -> &Option<BufferId> = |it| &it.buffer;
    const _: fn(&replay::Play) -> &Option<(Format, Encoding)> = |it| &it.format;
    const _: fn(&replay::Play) -> &Option<u64> = |it| &it.frames;
    const _: fn(&replay::Play) -> &Range<Duration> = |it| &it.time;
    const _: fn(&replay::Play) -> &replay::PlayEnd = |it| &it.end;
};

// replay::PlayEnd
const _: () = {
    fn traits() where replay::PlayEnd: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Display +
        Clone + Copy + Debug + PartialEq + Eq + Hash {}
    fn variants(it: replay::PlayEnd) { match it {
        replay::PlayEnd::Finished => {}
        replay::PlayEnd::Starved => {}
        replay::PlayEnd::Stopped => {}
        replay::PlayEnd::FadedOut => {}
        replay::PlayEnd::Restarted => {}
        replay::PlayEnd::Unfinished => {}
        _ => {}
    } }
};

// replay::RecordingError
const _: () = {
    fn traits1() where Error: From<replay::RecordingError> {}
    fn traits() where replay::RecordingError: Send + Sync + Unpin + Debug + std::error::Error +
        Display {}
};

// replay::RefusedCall
const _: () = {
    fn traits() where replay::RefusedCall: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone
        + Debug {}
    const _: fn(&replay::RefusedCall) -> &Duration = |it| &it.time;
    const _: fn(&replay::RefusedCall) -> &String = |it| &it.code;
    const _: fn(&replay::RefusedCall) -> &String = |it| &it.message;
    const _: fn(&replay::RefusedCall) -> &u64 = |it| &it.count;
};

// replay::Starvation
const _: () = {
    fn traits() where replay::Starvation: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone +
        Debug {}
    const _: fn(&replay::Starvation) -> &SourceId = |it| &it.source;
    const _: fn(&replay::Starvation) -> &Range<Duration> = |it| &it.time;
};

// replay::Replay
const _: () = {
    fn traits() where replay::Replay: Send + Unpin + Iterator<Item = std::result::Result<Take,
        Error>> + Debug {}
    fn open(path: impl AsRef<Path>) -> Result<replay::Replay> { replay::Replay::open(path) }
    fn open_with_hrtf(path: impl AsRef<Path>, hrtf: Hrtf) -> Result<replay::Replay> {
        replay::Replay::open_with_hrtf(path, hrtf) }
    const _: fn(&mut replay::Replay) -> Result<Vec<Take>> = replay::Replay::segments;
    const _: fn(&replay::Replay) -> Format = replay::Replay::format;
    const _: fn(&replay::Replay) -> Option<&replay::Ending> = replay::Replay::ending;
};
