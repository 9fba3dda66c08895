//! Events, by polling and through a handler.

use std::sync::mpsc;

use aloud::{Event, Events, SourceState, SourceState::*};
use aloud_tests::*;

fn states(events: &mut Events) -> Vec<SourceState> {
    let state =
        |event| if let Event::SourceState { state, .. } = event { Some(state) } else { None };
    events.filter_map(state).collect()
}

#[test]
fn each_change_of_state_is_an_event_that_names_its_source() {
    let mut rig = Rig::mono();
    let mut events = rig.device.events();
    let source = rig.context.source().buffer(&rig.note(500.0)).play().unwrap();
    let Some(Event::SourceState { context, source: id, state: Playing, .. }) = events.next() else {
        panic!("playing was not announced");
    };
    assert_eq!((context, id), (rig.context.id(), source.id()));
    (0..2).for_each(|_| source.pause().unwrap());
    source.play().unwrap();
    rig.render(WINDOW - 1);
    assert_eq!(states(&mut events), [Paused, Playing]);
    rig.render(1);
    assert_eq!(states(&mut events), [Stopped]);
    source.rewind().unwrap();
    assert_eq!(states(&mut events), [Initial]);
}

#[test]
fn finished_buffers_are_counted_once_each() {
    let mut rig = Rig::mono();
    let (mut events, (source, _)) = (rig.device.events(), rig.queue_of(&[500.0; 4]));
    let mut finished = || {
        let count = |it| if let Event::BuffersProcessed { count, .. } = it { count } else { 0 };
        events.by_ref().map(count).sum::<usize>()
    };
    source.play().unwrap();
    rig.render(2 * WINDOW + 1);
    assert_eq!(finished(), 2);
    source.unqueue(1).unwrap();
    rig.render(WINDOW);
    assert_eq!(finished(), 1);
    rig.render(2 * WINDOW);
    assert_eq!(finished(), 1);
}

#[test]
fn a_source_that_ends_as_it_is_paused_announces_the_end_when_it_is_resumed() {
    let mut rig = Rig::mono();
    let source = rig.context.source().buffer(&rig.note(500.0)).play().unwrap();
    let mut events = rig.device.events();
    // The batch holds the pause back, as the way to a real-time renderer does for a moment.
    rig.context.clone().batch(|| {
        source.pause().unwrap();
        rig.render(WINDOW);
    });
    source.play().unwrap();
    rig.render(WINDOW);
    assert_eq!((source.state(), states(&mut events)), (Stopped, vec![Paused, Playing, Stopped]));
}

#[test]
fn a_handler_may_call_in_survives_its_own_panic_and_ends_with_its_subscription() {
    let rig = Rig::mono();
    let (device, (tell, told)) = (rig.device.clone(), mpsc::channel());
    let handler = move |event| match event {
        Event::SourceState { state: Paused, .. } => panic!("not now"),
        Event::Fault(fault) => tell.send(fault.to_string()).unwrap(),
        _ => tell.send(format!("{:?}", device.create_buffer().unwrap().state())).unwrap(),
    };
    let subscription = rig.device.on_event(handler).unwrap();
    let next = || told.recv_timeout(TIMEOUT).ok();
    let source = rig.drone(500.0);
    assert_eq!(next().unwrap(), "Ok(Unused)");
    source.pause().unwrap();
    assert_eq!(next().unwrap(), "an event handler panicked: not now");
    drop(subscription);
    source.play().unwrap();
    assert_eq!(next(), None);
}

#[test]
fn waiting_for_an_event_ends_when_the_device_closes() {
    without_hanging(|| {
        let events = Rig::mono().device.events();
        assert!(events.wait(std::time::Duration::MAX).is_none());
    });
}
