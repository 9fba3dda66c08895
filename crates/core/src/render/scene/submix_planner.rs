//! The part of a mix plan that sums buses apart, and the memory that those keep from plan to plan.

use std::collections::BTreeMap;

use aloud_dsp::ambisonics::MAX_ORDER;

use super::{
    plan::{Bus, BusKey, BusOutput, Processor},
    planner::new_state,
    shared,
};
use crate::{
    BusId, Format,
    model::bus::{BusNode, BusTree},
    render::{
        InsertChain,
        speaker_decoder::identity,
        submix::{Submix, SubmixStrip},
    },
    snapshot::Setup,
};

#[derive(Default)]
pub(super) struct SubmixPlanner {
    /// The buses of the last plan. On headphones, a submix decodes its own fields.
    last: BTreeMap<BusId, (Bus, [Option<Bus>; MAX_ORDER])>,
    /// Chains made in advance, each for one generation of a bus.
    pub supplied: BTreeMap<BusId, (u32, InsertChain)>,
}

impl Setup {
    /// The channels of a submix, which are those that sources are panned onto.
    pub(crate) fn submix_format(&self) -> Format {
        Format::new(BusKey::main(self).1, self.format.rate)
    }
}

impl SubmixPlanner {
    pub fn forget_memory(&mut self) {
        self.last.clear();
    }

    /// Appends each submix after all that feeds it. `field` makes the field bus of an order, if
    /// submixes need one.
    pub fn plan(
        &mut self,
        setup: &Setup,
        tree: &BusTree,
        field: impl Fn(usize) -> Option<Bus>,
        buses: &mut Vec<Bus>,
    ) {
        let mut last = std::mem::take(&mut self.last);
        for node in tree.nodes().iter().rev().filter(|node| node.settings.is_submix) {
            let id = node.settings.id;
            let (old, fields) = last.remove(&id).unzip();
            let mut fields = fields.unwrap_or_default();
            for (order, place) in (1..).zip(&mut fields) {
                *place = place.take().or_else(|| {
                    let bus = field(order)?;
                    let output = BusOutput { target: BusKey::Submix(id), ..bus.output? };
                    let id = BusKey::SubmixField(id, order as u8);
                    Some(Bus { id, output: Some(output), ..bus })
                });
            }
            let bus = self.submix_bus(setup, tree, node, old.as_ref());
            buses.extend(fields.iter().flatten().chain([&bus]).cloned());
            self.last.insert(id, (bus, fields));
        }
        self.supplied.clear();
    }

    fn submix_bus(
        &mut self,
        setup: &Setup,
        tree: &BusTree,
        node: &BusNode,
        old: Option<&Bus>,
    ) -> Bus {
        let (settings, format) = (node.settings.clone(), setup.submix_format());
        let old = old.and_then(|bus| Some((bus.submix()?, &bus.state)));
        let strip = old.map_or_else(|| shared(SubmixStrip::new(format)), |it| it.0.strip.clone());
        let same_effects = old.filter(|(old, _)| {
            old.settings.generation == settings.generation
                && old.settings.effect_types().eq(settings.effect_types())
        });
        // With new effects the bus has a new state too, so that the old ones fade out.
        let (inserts, state) = match same_effects {
            Some((old, state)) => (old.inserts.clone(), state.clone()),
            None => {
                let fits = |(generation, chain): &(u32, InsertChain)| {
                    (*generation, chain.format) == (settings.generation, format)
                };
                let mut chain = match self.supplied.remove(&settings.id).filter(fits) {
                    Some((_, chain)) => chain,
                    None => InsertChain::new(&settings.first_inserts, format)
                        .or_else(|_no_memory| InsertChain::new(&[], format))
                        .expect("a chain with no effects cannot fail"),
                };
                if let Some(panic) = chain.panic.take() {
                    settings.status.report_panic(panic);
                }
                (shared(chain), new_state(format.layout))
            }
        };
        let parent = settings.parent.map(|parent| tree.node(parent));
        let output = BusOutput {
            target: BusKey::main(setup).0.within(parent.and_then(|it| it.submix), setup),
            gain: 1.0,
            is_held: node.is_held,
            matrix: identity(format.channels()),
        };
        let id = BusKey::Submix(settings.id);
        let chain = vec![Processor::Submix(Submix { settings, inserts, strip })];
        Bus { id, format: format.layout, chain, output: Some(output), state }
    }
}
