//! Runs the buses of a mix plan.

use std::{
    ops::{Index, IndexMut},
    sync::Arc,
};

use aloud_dsp::{Isa, Ramp};

use super::{
    MAX_CHANNELS, RAMP,
    mix_buffer::{MixBuffer, Span},
    observer::ObserverSlot,
    scene::Scene,
    scene::plan::{Bus, BusIndex, MixPlan, Processor},
    submix,
};

/// The frames that buses are to process.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub isa: Isa,
    /// The frames that were rendered before it, since the format was set.
    pub clock: u64,
    pub frames: usize,
}

/// What a bus remembers between blocks, apart from its processors.
pub(super) struct BusState {
    /// The chain works on it in place.
    buffer: MixBuffer,
    gain: Ramp,
    /// Frames left of the gain ramp.
    remaining: u32,
    has_run: bool,
}

impl BusState {
    pub fn new(channels: usize) -> Self {
        Self {
            buffer: MixBuffer::new(channels),
            gain: Ramp::default(),
            remaining: 0,
            has_run: false,
        }
    }

    fn ramp_to(&mut self, gain: f32, frames: u32) {
        self.gain.retarget(self.remaining, gain, frames);
        self.remaining = frames;
    }
}

/// The buses of the plan that is playing. Indexing gives a bus's input.
///
/// Their states are gathered here once for each plan, so that a voice reaches any bus without an
/// atomic operation.
#[derive(Default)]
pub(super) struct Buses {
    plan: Option<Arc<MixPlan>>,
    #[expect(clippy::vec_box, reason = "the boxes move between plans on the audio thread")]
    states: Vec<Box<BusState>>,
}

impl Buses {
    /// Goes on with the plan of `scene`. The caller keeps the old one alive.
    pub fn set_plan(&mut self, scene: &Scene) {
        let plan = &scene.plan;
        if self.plan.as_ref().is_some_and(|old| Arc::ptr_eq(old, plan)) {
            return;
        }
        self.release();
        self.swap_list_with(plan);
        self.plan = Some(plan.clone());
        for (_, bus) in plan.buses() {
            let state = bus.state.borrow().and_then(|mut state| state.take());
            self.states.push(state.expect("only one renderer plays a bus"));
        }
        self.follow(scene);
    }

    /// Brings each bus in line with its settings in `scene`, whose plan is the one playing.
    pub fn follow(&mut self, scene: &Scene) {
        for (index, bus) in scene.plan.buses() {
            let slot = scene.slot_of(bus);
            if let Some(gain) = scene.output_gain(bus, slot.as_deref()) {
                self.ramp_to(index, gain, RAMP as u32);
            }
            if let (Some(slot), [Processor::Effect(_, processor)]) = (&slot, &bus.chain[..])
                && let Some(mut processor) = processor.borrow()
            {
                processor.follow(slot);
            }
            if let Some(submix) = bus.submix() {
                submix.follow(scene);
            }
        }
    }

    /// Takes a bus's gain to `gain` in `frames`, unless it is heading there.
    pub fn ramp_to(&mut self, bus: BusIndex, gain: f32, frames: u32) {
        let state = &mut self.states[bus.get()];
        if gain != state.gain.target {
            state.ramp_to(gain, if state.has_run { frames } else { 0 });
        }
    }

    /// Gives all memory back to the plan, with which the control side frees it.
    pub fn release(&mut self) {
        let Some(plan) = self.plan.take() else { return };
        for ((_, bus), state) in plan.buses().zip(self.states.drain(..)) {
            if let Some(mut home) = bus.state.borrow() {
                *home = Some(state);
            }
        }
        self.swap_list_with(&plan);
    }

    fn swap_list_with(&mut self, plan: &MixPlan) {
        if let Some(mut list) = plan.states.borrow() {
            std::mem::swap(&mut self.states, &mut list);
        }
    }

    /// Runs every bus of `scene`, which is the one playing, and fills `out` with interleaved frames.
    pub fn render(
        &mut self,
        scene: &Scene,
        block: Block,
        out: &mut [f32],
        observer: &mut ObserverSlot,
    ) {
        let (plan, Block { isa, frames, .. }) = (&*scene.plan, block);
        for (index, bus) in plan.buses() {
            let is_held = bus.output.as_ref().is_some_and(|output| output.is_held);
            let left = if is_held { self.states[index.get()].remaining as usize } else { frames };
            self.process(plan, index, Block { frames: frames.min(left), ..block }, observer);
            if let Some(submix) = bus.submix() {
                submix.feed_tap(&self[index].front(frames.min(left)), frames);
            }
            if bus.output.is_none() {
                let planes = self[index].front(frames);
                aloud_dsp::interleave(isa, &planes[..bus.format.count()], out);
            }
            self[index].advance(frames);
        }
        if plan.has_submixes && (block.clock + frames as u64).is_multiple_of(submix::INTERVAL) {
            submix::end_interval(plan);
            self.follow_sources(scene);
        }
    }

    /// Renders the last of each bus of `plan` that does not continue in `next`, fading, ahead onto
    /// its target.
    pub fn fade_out_what_ends(
        &mut self,
        plan: &MixPlan,
        next: &MixPlan,
        (isa, clock): (Isa, u64),
        observer: &mut ObserverSlot,
    ) {
        for (index, bus) in plan.buses() {
            if bus.output.is_some() && !plan.continues(bus.id, next) {
                self.states[index.get()].ramp_to(0.0, RAMP as u32);
                self.process(plan, index, Block { isa, clock, frames: RAMP }, observer);
                self[index].clear();
            }
        }
    }

    /// Passes a bus's first `frames` through its chain, and adds them to its target.
    fn process(
        &mut self,
        plan: &MixPlan,
        index: BusIndex,
        block: Block,
        observer: &mut ObserverSlot,
    ) {
        let Block { isa, frames, .. } = block;
        let (bus, (earlier, later)) = (plan.bus(index), self.states.split_at_mut(index.get() + 1));
        let state = &mut *earlier[index.get()];
        if frames > 0
            && run_chain(bus, &mut state.buffer, block, observer)
            && let Some(output) = &bus.output
            && let Some(target) = plan.find(output.target)
        {
            let channels = plan.bus(target).format.count();
            let target = &mut later[target.get() - earlier.len()].buffer;
            let state = &*earlier[index.get()];
            let span = Span { at: 0, frames, remaining: state.remaining };
            for (plane, shares) in state.buffer.front(frames).iter().zip(&output.matrix) {
                let gains: [Ramp; MAX_CHANNELS] = shares.map(|share| state.gain.scaled(share));
                target.add(isa, plane, &gains[..channels], span);
            }
        }
        let state = &mut *earlier[index.get()];
        state.remaining = state.remaining.saturating_sub(frames as u32);
        state.has_run = true;
    }
}

/// Tells whether the result holds any sound.
fn run_chain(bus: &Bus, buffer: &mut MixBuffer, block: Block, observer: &mut ObserverSlot) -> bool {
    let Block { isa, clock, frames } = block;
    let mut has_sound = !buffer.is_silent();
    for processor in &bus.chain {
        match processor {
            Processor::Effect(_, effect) => {
                has_sound = effect
                    .borrow()
                    .is_some_and(|mut it| it.process(isa, buffer, frames, has_sound));
            }
            Processor::Submix(submix) => {
                let planes = &mut buffer.front_mut(frames)[..bus.format.count()];
                has_sound = submix.process(isa, planes, clock, observer).is_some();
            }
            Processor::Binaural(decoder) => {
                let planes = &mut buffer.front_mut(frames)[..bus.format.count()];
                has_sound = decoder
                    .borrow()
                    .is_some_and(|mut it| it.process(isa, planes, has_sound, clock));
            }
            Processor::Uhj(encoder) => {
                let [w, y, z, x, ..] = buffer.front_mut(frames);
                has_sound = encoder.borrow().map(|mut it| it.process(isa, [w, y, z, x])).is_some();
            }
            Processor::Limiter(limiter) => {
                if let Some(mut limiter) = limiter.borrow() {
                    limiter.process(isa, &mut buffer.front_mut(frames)[..bus.format.count()]);
                }
            }
        }
    }
    has_sound
}

impl Index<BusIndex> for Buses {
    type Output = MixBuffer;

    #[inline(always)]
    fn index(&self, bus: BusIndex) -> &MixBuffer {
        &self.states[bus.get()].buffer
    }
}

impl IndexMut<BusIndex> for Buses {
    #[inline(always)]
    fn index_mut(&mut self, bus: BusIndex) -> &mut MixBuffer {
        &mut self.states[bus.get()].buffer
    }
}
