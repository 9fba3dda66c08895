use super::*;

// Capture
const _: () = {
    fn traits() where Capture: Send + Sync + Unpin + Debug {}
    const _: fn(&Capture) -> Format = Capture::format;
    const _: fn(&mut Capture, usize) -> Take = Capture::render;
    const _: fn(&mut Capture, Duration) -> Take = Capture::render_for;
    const _: fn(&mut Capture, &mut [f32]) = Capture::render_into;
};

// Mismatch
const _: () = {
    fn traits1() where Error: From<Mismatch> {}
    fn traits() where Mismatch: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Debug +
        std::error::Error + Display {}
    const _: fn(&Mismatch) -> Option<usize> = Mismatch::frame;
};

// Take
const _: () = {
    fn traits() where Take: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + PartialEq +
        Debug {}
    fn compare(it: &Take, path: impl AsRef<Path>) -> std::result::Result<(), Mismatch> {
        Take::compare(it, path) }
    fn assert_matches(it: &Take, path: impl AsRef<Path>) { Take::assert_matches(it, path) }
    fn save(it: &Take, path: impl AsRef<Path>) -> std::result::Result<(), TakeFileError> {
        Take::save(it, path) }
    fn load(path: impl AsRef<Path>) -> std::result::Result<Take, TakeFileError> { Take::load(path) }
    const _: fn(Format, Vec<f32>) -> Take = Take::new;
    const _: fn(&Take) -> Format = Take::format;
    const _: fn(&Take) -> usize = Take::frames;
    const _: fn(&Take) -> Duration = Take::duration;
    const _: fn(&Take) -> &[f32] = Take::samples;
    const _: fn(&Take, Channel) -> Vec<f32> = Take::channel;
    const _: fn(&Take, Channel) -> f32 = Take::rms;
    const _: fn(&Take, Channel) -> f32 = Take::peak;
    const _: fn(&Take) -> f32 = Take::level;
    const _: fn(&Take) -> bool = Take::is_silent;
    const _: fn(&Take) -> Option<usize> = Take::first_audible;
    const _: fn(&Take) -> Option<f32> = Take::pitch;
    const _: fn(&Take) -> f32 = Take::balance;
    const _: fn(&Take) -> Vec<usize> = Take::clicks;
    const _: fn(&Take) -> bool = Take::has_clicks;
    fn slice(it: &Take, frames: impl RangeBounds<usize>) -> Take { Take::slice(it, frames) }
    const _: fn(&mut Take, &Take) = Take::append;
};

// TakeFileError
const _: () = {
    fn traits1() where Error: From<TakeFileError> {}
    fn traits() where TakeFileError: Send + Sync + Unpin + Debug + std::error::Error + Display {}
    const _: fn(&TakeFileError) -> std::io::ErrorKind = TakeFileError::kind;
};
