//! Source names, play state and queues.

mod get;
mod set;

use std::time::Duration;

use aloud::{BufferId, Routing, SourceId, SourceState, Spatialize, raw::Command};

pub use self::{get::*, set::*};
use crate::{
    In, Out,
    context::al,
    error::{Result, refuse},
    tokens::*,
    values::Choices,
};

const ROUTINGS: Choices<Routing> = Choices(
    "a mode of direct channels",
    &[
        (AL_FALSE, Routing::Virtual),
        (AL_DROP_UNMATCHED_SOFT, Routing::DirectOnly),
        (AL_REMIX_UNMATCHED_SOFT, Routing::Direct),
    ],
);

const SPATIALIZE: Choices<Spatialize> = Choices(
    "AL_TRUE, AL_FALSE or AL_AUTO_SOFT",
    &[
        (AL_FALSE, Spatialize::Never),
        (AL_TRUE, Spatialize::Always),
        (AL_AUTO_SOFT, Spatialize::Auto),
    ],
);

#[inline]
pub(super) fn state_token(state: SourceState) -> i32 {
    match state {
        SourceState::Initial => AL_INITIAL,
        SourceState::Playing => AL_PLAYING,
        SourceState::Paused => AL_PAUSED,
        SourceState::Stopped => AL_STOPPED,
    }
}

fn command(function: &str, sources: Result<&[SourceId]>, command: Command) {
    al(function, |context| Ok(context.engine.command(context.id, sources?, command)?))
}

fn play_at(function: &str, sources: Result<&[SourceId]>, nanoseconds: i64) {
    al(function, |context| {
        let command = match u64::try_from(nanoseconds).map(Duration::from_nanos) {
            Ok(time) if time > context.engine.clock() => Command::PlayAt(time),
            // The engine would skip what it missed, but the extension starts from the beginning.
            Ok(_) => Command::Play,
            Err(_) => return refuse!(AL_INVALID_VALUE, "the start time {nanoseconds} is negative"),
        };
        Ok(context.engine.command(context.id, sources?, command)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alGenSources(count: i32, sources: Out<SourceId>) {
    al("alGenSources", |context| {
        let mut written = 0;
        Ok(context.engine.create_sources(context.id, sources.room_for(count)?, |source| {
            sources.set(written, source);
            written += 1;
        })?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alDeleteSources(count: i32, sources: In<SourceId>) {
    al("alDeleteSources", |it| Ok(it.engine.delete_sources(it.id, sources.list(count)?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn alIsSource(source: SourceId) -> bool {
    al("alIsSource", |context| Ok(context.engine.read_source(context.id, source, |_| ()).is_ok()))
}

#[unsafe(no_mangle)]
pub extern "C" fn alSourceQueueBuffers(source: SourceId, count: i32, buffers: In<BufferId>) {
    al("alSourceQueueBuffers", |context| match buffers.list(count)? {
        [] => Ok(()),
        buffers => Ok(context.engine.queue(context.id, source, buffers)?),
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alSourceUnqueueBuffers(source: SourceId, count: i32, buffers: Out<BufferId>) {
    al("alSourceUnqueueBuffers", |context| {
        if let count @ 1.. = buffers.room_for(count)? {
            buffers.fill(context.engine.unqueue(context.id, source, count)?);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alSourcePlayAtTimeSOFT(source: SourceId, time: i64) {
    play_at("alSourcePlayAtTimeSOFT", Ok(&[source]), time)
}

#[unsafe(no_mangle)]
pub extern "C" fn alSourcePlayAtTimevSOFT(count: i32, sources: In<SourceId>, time: i64) {
    play_at("alSourcePlayAtTimevSOFT", sources.list(count), time)
}

#[unsafe(no_mangle)]
pub extern "C" fn alSourcePlay(source: SourceId) {
    command("alSourcePlay", Ok(&[source]), Command::Play)
}

#[unsafe(no_mangle)]
pub extern "C" fn alSourcePlayv(count: i32, sources: In<SourceId>) {
    command("alSourcePlayv", sources.list(count), Command::Play)
}

#[unsafe(no_mangle)]
pub extern "C" fn alSourcePause(source: SourceId) {
    command("alSourcePause", Ok(&[source]), Command::Pause)
}

#[unsafe(no_mangle)]
pub extern "C" fn alSourcePausev(count: i32, sources: In<SourceId>) {
    command("alSourcePausev", sources.list(count), Command::Pause)
}

#[unsafe(no_mangle)]
pub extern "C" fn alSourceStop(source: SourceId) {
    command("alSourceStop", Ok(&[source]), Command::Stop)
}

#[unsafe(no_mangle)]
pub extern "C" fn alSourceStopv(count: i32, sources: In<SourceId>) {
    command("alSourceStopv", sources.list(count), Command::Stop)
}

#[unsafe(no_mangle)]
pub extern "C" fn alSourceRewind(source: SourceId) {
    command("alSourceRewind", Ok(&[source]), Command::Rewind)
}

#[unsafe(no_mangle)]
pub extern "C" fn alSourceRewindv(count: i32, sources: In<SourceId>) {
    command("alSourceRewindv", sources.list(count), Command::Rewind)
}
