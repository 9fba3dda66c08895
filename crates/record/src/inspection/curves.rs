//! Curves that thin themselves out as they grow, so that an hour takes no more room than a minute.

use std::{collections::BTreeMap, time::Duration};

use aloud_core::{
    ContextId, Layout, SourceId, Spatialize,
    raw::ListenerId,
    raw::internal::{SceneContext, Vector, VoiceSnapshot},
};

const MOST_BINS: usize = 1_024;
const MOST_POINTS: usize = 400;
/// Sources with a path. Any more would only hide each other.
const MOST_PATHS: usize = 200;

/// The output's level over time.
#[derive(Clone, Debug)]
pub(super) struct Levels {
    pub seconds_per_bin: f64,
    pub bins: Vec<Bin>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bin {
    pub peak: f32,
    energy: f64,
    samples: u64,
}

impl Bin {
    pub fn rms(self) -> f32 {
        (self.energy / self.samples.max(1) as f64).sqrt() as f32
    }

    fn join(self, other: Self) -> Self {
        let (energy, samples) = (self.energy + other.energy, self.samples + other.samples);
        Self { peak: self.peak.max(other.peak), energy, samples }
    }
}

impl Levels {
    pub fn new() -> Self {
        Self { seconds_per_bin: 1.0 / 250.0, bins: Vec::new() }
    }

    /// Adds `samples`, which must be shorter than a bin.
    pub fn add(&mut self, time: Duration, samples: &[f32]) {
        while time.as_secs_f64() / self.seconds_per_bin >= MOST_BINS as f64 {
            let pairs = self.bins.chunks(2);
            self.bins =
                pairs.map(|pair| pair.iter().copied().fold(Bin::default(), Bin::join)).collect();
            self.seconds_per_bin *= 2.0;
        }
        let index = (time.as_secs_f64() / self.seconds_per_bin) as usize;
        self.bins.resize(self.bins.len().max(index + 1), Bin::default());
        self.bins[index] = self.bins[index].join(Bin {
            peak: samples.iter().fold(0.0, |peak, it| it.abs().max(peak)),
            energy: samples.iter().map(|&it| f64::from(it * it)).sum(),
            samples: samples.len() as u64,
        });
    }

    pub fn peak(&self) -> f32 {
        self.bins.iter().fold(0.0, |peak, bin| bin.peak.max(peak))
    }
}

/// Where things were, seen from above: x and z.
#[derive(Clone, Debug, Default)]
pub(super) struct Paths {
    pub sources: BTreeMap<SourceId, Path>,
    /// Each with the way it faced last.
    pub listeners: BTreeMap<(ContextId, ListenerId), (Path, [f64; 2])>,
    pub some_left_out: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Path {
    points: Vec<Point>,
    latest: Option<Point>,
    /// One in two to the power of this of all moves is kept.
    thinning: u32,
    moves: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub at: [f64; 2],
    /// Counts the plays. No line joins two of them.
    pub leg: u32,
}

impl Path {
    fn add(&mut self, Vector(x, _, z): Vector, leg: u32) {
        let point = Point { at: [x, z], leg };
        if self.latest.replace(point).is_some_and(|it| (it.at, it.leg) == (point.at, leg)) {
            return;
        }
        if self.points.len() == MOST_POINTS {
            self.points = self.points.iter().copied().step_by(2).collect();
            self.thinning += 1;
        }
        if self.moves.trailing_zeros() >= self.thinning {
            self.points.push(point);
        }
        self.moves += 1;
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.points.iter().copied().chain(self.latest)
    }
}

impl Paths {
    /// Notes where a source is, if it is placed in 3D, and where it is heard from.
    pub fn add(&mut self, voice: &VoiceSnapshot, context: &SceneContext) {
        let (params, listener) = (&voice.params, &context.snapshot.listener);
        let mono = voice.playback.queue.spec.is_some_and(|it| it.format.layout == Layout::Mono);
        let placed = params.spatialize == Spatialize::Always
            || (params.spatialize == Spatialize::Auto && mono);
        if !placed || params.extras().pan.is_some() {
            return;
        }
        if self.sources.len() == MOST_PATHS && !self.sources.contains_key(&voice.id) {
            self.some_left_out = true;
            return;
        }
        let mut at = Vector::from(params.position);
        if params.relative {
            let along = |axis: [f32; 3]| context.head.sees(axis.into()).dot(at);
            let (x, z) = (along([1.0, 0.0, 0.0]), along([0.0, 0.0, 1.0]));
            at = Vector(x, 0.0, z) + listener.position.into();
        }
        self.sources.entry(voice.id).or_default().add(at, voice.playback.epoch);
    }

    pub fn add_listeners(&mut self, context: &SceneContext) {
        let first = (ListenerId::FIRST, context.snapshot.listener);
        for (id, listener) in [&first].into_iter().chain(context.snapshot.added_listeners.all()) {
            let key = (context.snapshot.id, *id);
            if self.listeners.len() < MOST_PATHS || self.listeners.contains_key(&key) {
                let (path, facing) = self.listeners.entry(key).or_default();
                path.add(listener.position.into(), 0);
                *facing = [listener.forward[0].into(), listener.forward[2].into()];
            }
        }
    }
}
