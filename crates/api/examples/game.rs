//! All of a small game's audio, and a short scene that uses each part of it.

use std::{f32::consts::TAU, thread, time::Duration};

use aloud::{Buffer, Bus, Clock, Context, Cue, Device, Ducking, Easing, Format, Insert, Meter};
use aloud::{Result, SoundDefinition, SoundPlayer, Source, Tween, effect::Distortion};

const SWEEP: Tween = Tween::new(Duration::from_millis(300), Easing::Decibels);

pub(crate) struct Audio {
    /// The sliders are the gains of the master, music, effects and dialogue.
    pub sliders: [Bus; 4],
    /// The level of the dialogue, to move a jaw with.
    pub meter: Meter,
    context: Context,
    game: Bus,
    menu: Bus,
    radio: Bus,
    clock: Clock,
    track: Source,
    steps: SoundPlayer,
}

impl Audio {
    /// Starts `theme`, which plays its intro and then repeats what is between its loop points.
    pub fn new(device: &Device, theme: &Buffer) -> Result<Self> {
        let (context, master) = (device.create_context()?, device.master());
        let (game, menu) = (master.child("game")?, master.child("menu")?);
        let (music, effects) = (game.child("music")?, game.child("effects")?);
        let dialogue = game.child("dialogue")?;
        music.set_ducking(&dialogue, Ducking::to(0.25))?;
        let radio = dialogue.child("radio")?;
        let (eq_center, eq_bandwidth) = (1_200.0, 1_800.0);
        let speaker =
            Distortion { edge: 0.6, gain: 0.1, eq_center, eq_bandwidth, ..<_>::default() };
        radio.set_effects(&[Insert::new(speaker)])?;
        radio.set_high_pass(Some(400.0))?;

        let mut step = SoundDefinition::new(["left step", "right step"]);
        (step.pitch_semitones, step.max_instances) = ([-1.0, 1.0], Some(3));
        let steps = SoundPlayer::new(&step, 7, |name| load(device, name))?;

        let clock = context.create_clock(120.0, 4)?;
        clock.set_bus(&music)?;
        let track = context.source().buffer(theme).bus(&music).looping(true).build()?;
        track.schedule(Cue::Play, clock.bar(0))?;
        clock.start()?;
        let (meter, sliders) = (dialogue.meter()?, [master, music, effects, dialogue]);
        Ok(Self { sliders, meter, context, game, menu, radio, clock, track, steps })
    }

    /// Holds all but the menu, whether or not a sound still has a handle.
    pub fn set_paused(&self, paused: bool) -> Result<()> {
        if paused { self.game.pause() } else { self.game.resume() }
    }

    pub fn click(&self, sound: &Buffer) -> Result<()> {
        self.context.source().buffer(sound).bus(&self.menu).relative(true).play().map(drop)
    }

    pub fn set_under_water(&self, under: bool) -> Result<()> {
        self.game.tween(Bus::LOW_PASS, if under { 400.0 } else { 20_000.0 }, SWEEP)
    }

    /// The clock slows too, so the music stays on its bars.
    pub fn set_speed(&self, speed: f32) -> Result<()> {
        self.game.tween(Bus::PITCH, speed, SWEEP)
    }

    /// Plays `stinger` on the next bar, and from there cross-fades to `next` over two beats.
    pub fn change_music(&mut self, next: &Buffer, stinger: &Buffer) -> Result<()> {
        let (bar, music) = (self.clock.next_bar(), || self.context.source().bus(&self.sliders[1]));
        let fade = Tween::new(self.clock.duration_of(2.0), Easing::EqualPower).starting_at(bar);
        music().buffer(stinger).build()?.schedule(Cue::Play, bar)?;
        let track = music().buffer(next).looping(true).gain(0.0).build()?;
        track.schedule(Cue::Play, bar)?;
        track.tween(Source::GAIN, 1.0, fade)?;
        self.track.tween(Source::GAIN, 0.0, fade)?;
        self.track.schedule(Cue::Stop, self.clock.beat(self.clock.beats() + 12.0))?;
        self.track = track;
        Ok(())
    }

    pub fn footstep(&self, position: [f32; 3]) -> Result<()> {
        self.steps.play(self.context.source().bus(&self.sliders[2]).position(position)).map(drop)
    }

    pub fn say(&self, line: &Buffer, on_radio: bool) -> Result<()> {
        let bus = if on_radio { &self.radio } else { &self.sliders[3] };
        self.context.source().buffer(line).bus(bus).relative(true).play().map(drop)
    }
}

/// Makes up a sound from notes. A game would call `device.load`.
pub(crate) fn load(device: &Device, name: &str) -> Result<Buffer> {
    let (notes, frames): (&[f32], u32) = match name {
        "calm" => (&[131.0, 165.0, 196.0, 247.0, 262.0, 330.0, 392.0, 330.0], 24_000),
        "battle" => (&[220.0, 440.0, 262.0, 523.0, 294.0, 587.0, 330.0, 659.0], 12_000),
        "line" => (&[700.0, 840.0, 620.0, 760.0, 560.0], 9_000),
        "left step" | "right step" => (if name == "left step" { &[90.0] } else { &[120.0] }, 6_000),
        _ => (&[1_047.0, 1_319.0, 1_568.0], 4_000),
    };
    let swell = |at: u32| (1.0 - at as f32 / frames as f32) * (at as f32 / 200.0).min(1.0);
    let note = |hz: f32| (0..frames).map(move |at| swell(at) * (TAU * hz * at as f32 / 48e3).sin());
    let samples: Vec<_> = notes.iter().copied().flat_map(note).map(|it| 0.2 * it).collect();
    let buffer = device.buffer(Format::mono(48_000), &samples)?;
    buffer.set_name(name).map(|()| buffer)
}

/// Twelve seconds of play. `wait` lets a tick of the game pass.
pub(crate) fn scene(device: &Device, mut wait: impl FnMut(Duration)) -> Result<()> {
    let theme = load(device, "calm")?;
    theme.set_loop_points(96_000..192_000)?;
    let mut audio = Audio::new(device, &theme)?;
    for tick in 0..120 {
        match tick {
            5 => audio.sliders[1].set_gain(0.7)?,
            10..30 if tick % 3 == 0 => audio.footstep([tick as f32 / 5.0 - 4.0, 0.0, -1.0])?,
            30 | 42 => audio.say(&load(device, "line")?, tick == 42)?,
            33 | 45 => println!("The jaw opens to {:.2}", audio.meter.rms()),
            52 => audio.change_music(&load(device, "battle")?, &load(device, "stinger")?)?,
            72 | 82 => audio.set_under_water(tick == 72)?,
            88 | 98 => audio.set_paused(tick == 88)?,
            92 => audio.click(&load(device, "click")?)?,
            105 => audio.set_speed(0.5)?,
            _ => {}
        }
        wait(Duration::from_millis(100));
    }
    Ok(())
}

fn main() -> Result<()> {
    println!("With no sound device, set ALOUD_CAPTURE_FILE=game.wav to get the sound as a file.");
    scene(&Device::open_default()?, thread::sleep)
}
