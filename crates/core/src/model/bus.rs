//! A device's tree of buses, and what each bus inherits from those above it.

mod insert;
mod processing;
mod status;
mod tap;

use std::sync::Arc;

pub use insert::{Insert, InsertKind};
pub use processing::{Ducking, MeterCell};
pub(crate) use status::BusStatus;
pub use tap::TapRing;

use crate::{
    BusId, Error, Result,
    error::within_limit,
    limits::{MAX_BUS_DEPTH, MAX_BUS_EFFECTS, MAX_BUS_NAME, MAX_BUSES},
    model::{range::Range, time::Tweens},
};

/// What was set on one bus. The `aloud` crate's `Bus` documents each.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct BusSettings {
    pub id: BusId,
    /// Less than `id`. The master has none. Only that of a source's own bus changes.
    pub parent: Option<BusId>,
    pub name: Arc<str>,
    pub gain: f32,
    pub pitch: f32,
    pub is_paused: bool,
    /// Whether its sounds are summed apart, as all that follows needs. It stays so from then on.
    pub is_submix: bool,
    pub inserts: Vec<Insert>,
    /// Counts the changes of the inserts' types, each of which starts from silence.
    pub generation: u32,
    /// The inserts that this generation began with, as for a slot.
    pub first_inserts: Vec<Insert>,
    pub low_pass: Option<f32>,
    pub high_pass: Option<f32>,
    /// The bus whose level turns this one down, and how.
    pub ducking: Option<(BusId, Ducking)>,
    pub meter: Arc<MeterCell>,
    pub tap: Option<Arc<TapRing>>,
    pub(crate) status: Arc<BusStatus>,
}

/// A change to [`BusSettings`].
#[doc(hidden)]
#[derive(Clone, Debug)]
pub enum BusSetting {
    Gain(f32),
    Pitch(f32),
    Paused(bool),
    /// Moves a source's own bus.
    Parent(BusId),
    Submix,
    /// Gives it this ring, unless it has one.
    Tap(Arc<TapRing>),
    Inserts(Vec<Insert>),
    LowPass(Option<f32>),
    HighPass(Option<f32>),
    Ducking(Option<(BusId, Ducking)>),
}

impl BusSettings {
    pub fn new(id: BusId, parent: Option<BusId>, name: &str) -> Result<Self> {
        within_limit("bytes in a bus's name", name.len() as u64, MAX_BUS_NAME as u64)?;
        Ok(Self {
            id,
            parent,
            name: name.into(),
            gain: 1.0,
            pitch: 1.0,
            is_paused: false,
            is_submix: id.is_of_source(),
            inserts: Vec::new(),
            generation: 0,
            first_inserts: Vec::new(),
            low_pass: None,
            high_pass: None,
            ducking: None,
            meter: Arc::default(),
            tap: None,
            status: Arc::default(),
        })
    }

    pub fn apply(&mut self, setting: BusSetting) -> Result<()> {
        let cutoff =
            |hz: Option<f32>| hz.map(|hz| Range::CUTOFF.check("the cutoff", hz)).transpose();
        match setting {
            BusSetting::Gain(gain) => self.gain = Range::UP_TO_TEN.check("the bus's gain", gain)?,
            BusSetting::Pitch(pitch) => {
                self.pitch = Range::UP_TO_TEN.check("the bus's pitch", pitch)?;
            }
            BusSetting::Paused(is_paused) => self.is_paused = is_paused,
            BusSetting::Parent(parent) => self.parent = Some(parent),
            BusSetting::Submix => self.is_submix = true,
            BusSetting::Tap(ring) => _ = self.tap.get_or_insert(ring),
            BusSetting::Inserts(inserts) => {
                check_effect_count(inserts.iter(), 1)?;
                inserts.iter().try_for_each(Insert::check)?;
                let continues = |(old, new)| Insert::continues_as(old, new);
                if self.inserts.len() != inserts.len()
                    || !self.inserts.iter().zip(&inserts).all(continues)
                {
                    self.generation = self.generation.wrapping_add(1);
                    self.first_inserts = inserts.clone();
                }
                self.inserts = inserts;
            }
            BusSetting::LowPass(hz) => self.low_pass = cutoff(hz)?,
            BusSetting::HighPass(hz) => self.high_pass = cutoff(hz)?,
            BusSetting::Ducking(ducking) => {
                ducking.map(|(_, ducking)| ducking.check()).transpose()?;
                self.ducking = ducking;
            }
        }
        self.is_submix |= !self.inserts.is_empty()
            || self.low_pass.or(self.high_pass).is_some()
            || self.ducking.is_some()
            || self.tap.is_some();
        Ok(())
    }

    pub(crate) fn effect_types(&self) -> impl Iterator<Item = Option<i32>> {
        self.inserts.iter().map(Insert::al_type)
    }
}

fn check_effect_count<'a>(inserts: impl Iterator<Item = &'a Insert>, slack: u64) -> Result<()> {
    let count = inserts.map(Insert::memory_cost).sum();
    within_limit("effects on buses and sources", count, slack * MAX_BUS_EFFECTS as u64)
}

/// A bus in its tree.
#[doc(hidden)]
#[derive(Clone)]
pub struct BusNode {
    pub settings: Arc<BusSettings>,
    /// That of the settings, kept here as every voice searches for its bus.
    id: BusId,
    depth: usize,
    /// The products of its own and all its ancestors'.
    pub(crate) total_gain: f32,
    pub(crate) total_pitch: f32,
    /// Whether it or an ancestor is paused.
    pub is_held: bool,
    /// Where sound on this bus is summed: the nearest submix among it and its ancestors.
    pub(crate) submix: Option<BusId>,
    /// The two factors of the total gain: that on the way into the submix, and that after it.
    pub(crate) inner_gain: f32,
    pub(crate) outer_gain: f32,
}

impl BusNode {
    fn new(settings: Arc<BusSettings>, parent: Option<&Self>) -> Self {
        let own = (settings.gain, settings.pitch);
        Self::with_levels(settings, own, parent)
    }

    /// With a gain and a pitch that stand in for those of `settings`.
    pub(crate) fn with_levels(
        settings: Arc<BusSettings>,
        (gain, pitch): (f32, f32),
        parent: Option<&Self>,
    ) -> Self {
        let total_gain = gain * parent.map_or(1.0, |it| it.total_gain);
        let (submix, inner_gain, outer_gain) = match parent {
            _ if settings.is_submix => (Some(settings.id), 1.0, total_gain),
            Some(it) => (it.submix, gain * it.inner_gain, it.outer_gain),
            None => (None, gain, 1.0),
        };
        Self {
            id: settings.id,
            submix,
            inner_gain,
            outer_gain,
            depth: parent.map_or(0, |it| it.depth + 1),
            total_gain,
            total_pitch: pitch * parent.map_or(1.0, |it| it.total_pitch),
            is_held: settings.is_paused || parent.is_some_and(|it| it.is_held),
            settings,
        }
    }
}

/// All the buses of a device.
#[doc(hidden)]
#[derive(Clone)]
pub struct BusTree {
    /// In the order of their ids. So the master is first, and a parent is before its children.
    nodes: Vec<BusNode>,
    pub tweens: Tweens,
}

impl Default for BusTree {
    fn default() -> Self {
        let master = BusSettings::new(BusId::MASTER, None, "master").expect("the name is short");
        Self { nodes: vec![BusNode::new(Arc::new(master), None)], tweens: Tweens::default() }
    }
}

impl BusTree {
    pub fn nodes(&self) -> &[BusNode] {
        &self.nodes
    }

    #[inline]
    fn index(&self, id: BusId) -> Result<usize, usize> {
        self.nodes.binary_search_by_key(&id, |node| node.id)
    }

    pub fn get(&self, bus: BusId) -> Result<&BusNode> {
        self.index(bus).map(|index| &self.nodes[index]).map_err(|_| Error::NoSuchBus { bus })
    }

    /// The bus that something on `id` obeys, which is the master if there is no such bus.
    #[inline]
    pub fn node(&self, id: BusId) -> &BusNode {
        &self.nodes[if id == BusId::MASTER { 0 } else { self.index(id).unwrap_or(0) }]
    }

    /// The bus that the program has put something on: for a source's own bus, the one above.
    pub fn shared(&self, id: BusId) -> BusId {
        self.node(id).settings.parent.filter(|_| id.is_of_source()).unwrap_or(id)
    }

    /// A bus, and then its ancestors.
    fn path(&self, id: BusId) -> impl Iterator<Item = &BusNode> {
        std::iter::successors(Some(self.node(id)), |it| Some(self.node(it.settings.parent?)))
    }

    /// Whether `id` is `ancestor`, or is below it.
    pub(crate) fn is_within(&self, id: BusId, ancestor: BusId) -> bool {
        self.path(id).any(|node| node.settings.id == ancestor)
    }

    /// The buses whose gains apply to a send from something on `from` to a slot on `to`. It leaves
    /// out those that the slot's output will pass, so that none counts twice.
    pub(crate) fn send_path(&self, from: BusId, to: BusId) -> impl Iterator<Item = &BusNode> {
        self.path(from).take_while(move |node| !self.is_within(to, node.settings.id))
    }

    pub(crate) fn change(&mut self, id: BusId, setting: BusSetting) -> Result<()> {
        let mut settings = BusSettings::clone(&self.get(id)?.settings);
        let key = match setting {
            BusSetting::Ducking(Some((key, _))) => Some(self.get(key)?.settings.id),
            _ => None,
        };
        if let Some(key) = key.filter(|&key| self.is_within(id, key)) {
            let expected = "neither the ducked bus nor above it";
            return Err(Error::out_of_range("the bus to duck under", key.0, expected));
        }
        let is_set = setting.parameters();
        settings.apply(setting)?;
        self.put(settings)?;
        self.end_tweens(id, is_set);
        key.map_or(Ok(()), |key| self.change(key, BusSetting::Submix))
    }

    /// Adds a bus, or replaces the settings of one.
    pub(crate) fn put(&mut self, settings: BusSettings) -> Result<()> {
        self.put_within(settings, 1)
    }

    /// The same in a replay. That changes one bus after another, so on its way from one tree to the
    /// next it may hold as much as both.
    pub fn put_replayed(&mut self, settings: BusSettings) -> Result<()> {
        self.put_within(settings, 2)
    }

    fn put_within(&mut self, settings: BusSettings, slack: u64) -> Result<()> {
        let (id, parent) = (settings.id, settings.parent);
        if parent.map_or(id != BusId::MASTER, |parent| parent >= id || parent.is_of_source()) {
            return Err(Error::NoSuchBus { bus: parent.unwrap_or(id) });
        }
        let others = self.nodes.iter().map(|node| &*node.settings).filter(|it| it.id != id);
        check_effect_count(others.chain([&settings]).flat_map(|it| &it.inserts), slack)?;
        let above = parent.map(|parent| self.get(parent)).transpose()?;
        let node = BusNode::new(Arc::new(settings), above);
        let depth = node.depth - usize::from(id.is_of_source());
        within_limit("levels of buses", depth as u64, MAX_BUS_DEPTH as u64)?;
        match self.index(id) {
            Ok(index) if id.is_of_source() || self.nodes[index].settings.parent == parent => {
                self.nodes[index] = node;
            }
            Ok(_) => return Err(Error::NoSuchBus { bus: id }),
            Err(index) => {
                within_limit("buses", self.nodes.len() as u64 + 1, slack * MAX_BUSES as u64)?;
                self.nodes.insert(index, node);
            }
        }
        for index in 1..self.nodes.len() {
            let settings = self.nodes[index].settings.clone();
            let parent = settings.parent.map(|parent| self.node(parent));
            self.nodes[index] = BusNode::new(settings, parent);
        }
        Ok(())
    }

    /// Removes a bus unless it is the master or has children, and tells whether it did.
    pub fn remove(&mut self, id: BusId) -> bool {
        let is_leaf = self.nodes.iter().all(|node| node.settings.parent != Some(id));
        let index = self.index(id).ok().filter(|&index| index > 0 && is_leaf);
        index
            .map(|index| self.nodes.remove(index))
            .inspect(|_| self.end_tweens(id, |_| true))
            .is_some()
    }
}
