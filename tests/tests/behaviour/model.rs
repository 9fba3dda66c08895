//! Random calls, against a simple model of buffers, queues and source states.

use aloud::{
    Buffer, BufferState, ErrorKind, ErrorKind::*, Format, Source, SourceState, SourceState::*,
    SourceType,
};
use aloud_tests::*;
use proptest::prelude::*;

const BUFFERS: usize = 4;
const SOURCES: usize = 2;

#[derive(Clone, Copy, Debug)]
enum Call {
    Fill(usize, usize),
    Delete(usize),
    Render(usize),
    Attach(Option<usize>),
    Queue(usize),
    Unqueue(usize),
    Seek(usize),
    Loop(bool),
    Play,
    Pause,
    Stop,
    Rewind,
}

fn call() -> impl Strategy<Value = (usize, Call)> {
    use Call::*;
    let frames = || prop_oneof![0..3usize, (0..8usize).prop_map(|n| 100 * n), 0..900usize];
    let call = prop_oneof![
        3 => (0..BUFFERS, frames()).prop_map(|(buffer, frames)| Fill(buffer, frames)),
        1 => (0..BUFFERS).prop_map(Delete),
        6 => frames().prop_map(Render),
        1 => prop::option::weighted(0.4, 0..BUFFERS).prop_map(Attach),
        6 => (0..BUFFERS).prop_map(Queue),
        4 => (0..3usize).prop_map(Unqueue),
        2 => frames().prop_map(Seek),
        2 => any::<bool>().prop_map(Loop),
        7 => prop::sample::select(&[Play, Play, Play, Play, Pause, Stop, Rewind][..]),
    ];
    (0..SOURCES, call)
}

#[derive(Clone, Copy, Default)]
struct ModelBuffer {
    frames: usize,
    deleted: bool,
    unqueued: bool,
}

#[derive(Default)]
struct ModelSource {
    state: SourceState,
    kind: SourceType,
    /// Each entry's buffer and frames.
    queue: Vec<(usize, usize)>,
    offset: usize,
    cue: usize,
    looping: bool,
}

impl ModelSource {
    fn is_active(&self) -> bool {
        matches!(self.state, Playing | Paused)
    }

    fn length(&self) -> usize {
        self.queue.iter().map(|entry| entry.1).sum()
    }

    fn processed(&self) -> usize {
        let ends = self.queue.iter().scan(0, |end, entry| {
            *end += entry.1;
            Some(*end)
        });
        match self.state {
            _ if self.looping || self.kind != SourceType::Streaming => 0,
            Initial => 0,
            Stopped => self.queue.len(),
            _ => ends.take_while(|&end| end <= self.offset).count(),
        }
    }

    fn halt(&mut self, state: SourceState) {
        (self.state, self.offset, self.cue) = (state, 0, 0);
    }

    fn advance(&mut self, frames: usize) {
        match self.offset + frames {
            _ if self.state != Playing => {}
            offset if self.looping || offset < self.length() => {
                self.offset = offset % self.length()
            }
            _ => self.halt(Stopped),
        }
    }
}

#[derive(Default)]
struct Model {
    buffers: [ModelBuffer; BUFFERS],
    sources: [ModelSource; SOURCES],
}

impl Model {
    fn state(&self, buffer: usize) -> Result<BufferState, ErrorKind> {
        let holds = |entries: &[(usize, usize)]| entries.iter().any(|entry| entry.0 == buffer);
        let awaits = |it: &ModelSource| it.is_active() && holds(&it.queue[it.processed()..]);
        match &self.sources {
            _ if self.buffers[buffer].deleted => Err(InvalidName),
            sources if sources.iter().any(awaits) => Ok(BufferState::Pending),
            sources if sources.iter().any(|it| holds(&it.queue)) => Ok(BufferState::Processed),
            _ => Ok(BufferState::Unused),
        }
    }

    fn call(&mut self, source: usize, call: Call) -> Result<(), ErrorKind> {
        match call {
            Call::Fill(at, _) | Call::Delete(at) if self.state(at)? != BufferState::Unused => {
                return Err(InvalidOperation);
            }
            Call::Attach(Some(at)) | Call::Queue(at) => _ = self.state(at)?,
            _ => {}
        }
        let (buffers, it) = (&mut self.buffers, &mut self.sources[source]);
        match call {
            Call::Fill(at, 0) if !buffers[at].unqueued => {}
            Call::Fill(at, frames) => buffers[at] = ModelBuffer { frames, ..Default::default() },
            Call::Delete(at) => buffers[at].deleted = true,
            Call::Render(frames) => self.sources.iter_mut().for_each(|it| it.advance(frames)),
            Call::Attach(_) if it.is_active() => return Err(InvalidOperation),
            Call::Attach(at) => {
                it.queue = at.map(|at| (at, buffers[at].frames)).into_iter().collect();
                it.kind = at.map_or(SourceType::Undetermined, |_| SourceType::Static);
            }
            Call::Queue(_) if it.kind == SourceType::Static => return Err(InvalidOperation),
            Call::Queue(at) => {
                it.queue.push((at, buffers[at].frames));
                it.kind = SourceType::Streaming;
            }
            Call::Unqueue(count) if count > it.processed() => return Err(InvalidValue),
            Call::Unqueue(count) => {
                for (at, frames) in it.queue.drain(..count) {
                    (buffers[at].unqueued, it.offset) = (true, it.offset.saturating_sub(frames));
                }
            }
            Call::Seek(frame) => {
                let is_final = it.is_active() || (it.kind == SourceType::Static && frame > 0);
                if is_final && frame >= it.length() {
                    return Err(InvalidValue);
                }
                *(if it.is_active() { &mut it.offset } else { &mut it.cue }) = frame;
            }
            Call::Loop(looping) => it.looping = looping,
            Call::Play if it.state == Paused => it.state = Playing,
            Call::Play if it.length() == 0 => it.halt(Stopped),
            Call::Play => {
                let start = if it.cue < it.length() { it.cue } else { 0 };
                (it.state, it.offset, it.cue) = (Playing, start, 0);
            }
            Call::Pause if it.state == Playing => it.state = Paused,
            Call::Pause => {}
            Call::Stop if it.state != Initial => it.halt(Stopped),
            Call::Stop | Call::Rewind => it.halt(Initial),
        }
        Ok(())
    }
}

fn make(rig: &mut Rig, buffers: &[Buffer], source: &Source, call: Call) -> aloud::Result<()> {
    match call {
        Call::Fill(at, frames) => buffers[at].fill(Format::mono(RATE), &vec![0.1f32; frames]),
        Call::Delete(at) => buffers[at].delete(),
        Call::Render(frames) => {
            rig.render(frames);
            Ok(())
        }
        Call::Attach(at) => source.set_buffer(at.map(|at| &buffers[at])),
        Call::Queue(at) => source.queue(&buffers[at]),
        Call::Unqueue(count) => source.unqueue(count).map(drop),
        Call::Seek(frame) => source.seek_frame(frame as u64),
        Call::Loop(looping) => source.set_looping(looping),
        Call::Play => source.play(),
        Call::Pause => source.pause(),
        Call::Stop => source.stop(),
        Call::Rewind => source.rewind(),
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_call_does_what_the_model_does(calls in prop::collection::vec(call(), 0..120)) {
        let (mut rig, mut model) = (Rig::mono(), Model::default());
        let buffers = [(); BUFFERS].map(|()| rig.device.create_buffer().unwrap());
        // A silent source takes another way through the renderer.
        let sources = [1.0, 0.0].map(|gain| rig.context.source().gain(gain).build().unwrap());
        let fills = (1..BUFFERS).map(|at| (0, Call::Fill(at, 100 * at)));
        for (source, call) in fills.chain(calls) {
            let result = make(&mut rig, &buffers, &sources[source], call);
            prop_assert_eq!(result.map_err(|it| it.kind()), model.call(source, call), "{:?}", call);
            for (at, buffer) in buffers.iter().enumerate() {
                prop_assert_eq!(buffer.state().map_err(|it| it.kind()), model.state(at));
            }
            for (it, want) in sources.iter().zip(&model.sources) {
                prop_assert_eq!(
                    (it.state(), it.source_type(), it.queued(), it.processed()),
                    (want.state, want.kind, want.queue.len(), want.processed())
                );
                let (offset, length) = (want.offset as u64, want.length() as u64);
                prop_assert_eq!((it.offset_frames(), it.length_frames()), (offset, Some(length)));
            }
        }
    }
}
