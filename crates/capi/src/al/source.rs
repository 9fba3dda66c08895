//! Source names, play state and queues.

mod get;
mod properties;
mod set;

use std::time::Duration;

use aloud::{
    BufferId, Resampler, Routing, SourceId, SourceState, Spatialize,
    raw::{Command, SourceSetting},
};

pub(crate) use self::{get::*, set::*};
use crate::{
    In, Out,
    config::config,
    context::{Call, al},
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

fn command(call: Call, sources: Result<&[SourceId]>, command: Command) {
    al(call, |context| Ok(context.engine.command(context.id, sources?, command)?))
}

fn play_at(call: Call, sources: Result<&[SourceId]>, nanoseconds: i64) {
    al(call, |context| {
        let command = match u64::try_from(nanoseconds).map(Duration::from_nanos) {
            Ok(time) if time > context.engine.clock() => Command::PlayAt(time),
            // The engine would skip what it missed, but the extension starts from the beginning.
            Ok(_) => Command::Play,
            Err(_) => return refuse!(AL_INVALID_VALUE, "the start time {nanoseconds} is negative"),
        };
        Ok(context.engine.command(context.id, sources?, command)?)
    })
}

pub(crate) fn alGenSources(call: Call, count: i32, sources: Out<SourceId>) {
    al(call, |context| {
        let (engine, resampler) = (&context.engine, config().resampler);
        let (mut written, mut to_set) = (0, Vec::new());
        engine.create_sources(context.id, sources.room_for(count)?, |source| {
            sources.set(written, source);
            written += 1;
            to_set.extend((resampler != Resampler::default()).then_some(source));
        })?;
        for source in to_set {
            engine.set_source(context.id, source, SourceSetting::Resampler(resampler))?;
        }
        Ok(())
    })
}

pub(crate) fn alDeleteSources(call: Call, count: i32, sources: In<SourceId>) {
    al(call, |context| {
        let sources = sources.list(count)?;
        context.engine.delete_sources(context.id, sources)?;
        context.labels.remove(AL_SOURCE_EXT, sources.iter().map(|it| it.0));
        Ok(())
    })
}

pub(crate) fn alIsSource(call: Call, source: SourceId) -> bool {
    al(call, |context| Ok(context.engine.read_source(context.id, source, |_| ()).is_ok()))
}

pub(crate) fn alSourceQueueBuffers(
    call: Call,
    source: SourceId,
    count: i32,
    buffers: In<BufferId>,
) {
    al(call, |context| match buffers.list(count)? {
        [] => Ok(()),
        buffers => Ok(context.engine.queue(context.id, source, buffers)?),
    })
}

pub(crate) fn alSourceUnqueueBuffers(
    call: Call,
    source: SourceId,
    count: i32,
    buffers: Out<BufferId>,
) {
    al(call, |context| {
        if let count @ 1.. = buffers.room_for(count)? {
            buffers.fill(context.engine.unqueue(context.id, source, count)?);
        }
        Ok(())
    })
}

pub(crate) fn alSourcePlayAtTimeSOFT(call: Call, source: SourceId, time: i64) {
    play_at(call, Ok(&[source]), time)
}

pub(crate) fn alSourcePlayAtTimevSOFT(call: Call, count: i32, sources: In<SourceId>, time: i64) {
    play_at(call, sources.list(count), time)
}

pub(crate) fn alSourcePlay(call: Call, source: SourceId) {
    command(call, Ok(&[source]), Command::Play)
}

pub(crate) fn alSourcePlayv(call: Call, count: i32, sources: In<SourceId>) {
    command(call, sources.list(count), Command::Play)
}

pub(crate) fn alSourcePause(call: Call, source: SourceId) {
    command(call, Ok(&[source]), Command::Pause)
}

pub(crate) fn alSourcePausev(call: Call, count: i32, sources: In<SourceId>) {
    command(call, sources.list(count), Command::Pause)
}

pub(crate) fn alSourceStop(call: Call, source: SourceId) {
    command(call, Ok(&[source]), Command::Stop)
}

pub(crate) fn alSourceStopv(call: Call, count: i32, sources: In<SourceId>) {
    command(call, sources.list(count), Command::Stop)
}

pub(crate) fn alSourceRewind(call: Call, source: SourceId) {
    command(call, Ok(&[source]), Command::Rewind)
}

pub(crate) fn alSourceRewindv(call: Call, count: i32, sources: In<SourceId>) {
    command(call, sources.list(count), Command::Rewind)
}
