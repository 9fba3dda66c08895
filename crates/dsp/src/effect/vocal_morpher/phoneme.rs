//! The phonemes of the vocal morpher, and their formants.

/// Formants in a phoneme.
pub(super) const FORMANTS: usize = 4;

/// A sound of speech. A consonant has only its resonances, not its burst or hiss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phoneme {
    /// As in "father", sung.
    A,
    /// As in "café", sung.
    E,
    /// As in "machine", sung.
    I,
    /// As in "more", sung.
    O,
    /// As in "rule", sung.
    U,
    /// As in "hot".
    Aa,
    /// As in "had".
    Ae,
    /// As in "hut".
    Ah,
    /// As in "hawk".
    Ao,
    /// As in "head".
    Eh,
    /// As in "heard".
    Er,
    /// As in "hid".
    Ih,
    /// As in "heed".
    Iy,
    /// As in "hood".
    Uh,
    /// As in "who".
    Uw,
    /// As in "bat".
    B,
    /// As in "dot".
    D,
    /// As in "fat".
    F,
    /// As in "got".
    G,
    /// As in "jot".
    J,
    /// As in "cot".
    K,
    /// As in "lot".
    L,
    /// As in "mat".
    M,
    /// As in "not".
    N,
    /// As in "pot".
    P,
    /// As in "rot".
    R,
    /// As in "sat".
    S,
    /// As in "top".
    T,
    /// As in "vat".
    V,
    /// As in "zap".
    Z,
}

impl Phoneme {
    /// Each formant's frequency in Hz, the strongest first, and its level in decibels.
    ///
    /// The five sung vowels are a soprano's, as OpenAL Soft's measure. The rest are a man's.
    pub(super) fn formants(self) -> ([u16; FORMANTS], [i8; FORMANTS]) {
        match self {
            Self::A => ([800, 1150, 2900, 3900], [0, -6, -32, -20]),
            Self::E => ([350, 2000, 2800, 3600], [0, -20, -15, -40]),
            Self::I => ([270, 2140, 2950, 3900], [0, -12, -26, -26]),
            Self::O => ([450, 800, 2830, 3800], [0, -11, -22, -22]),
            Self::U => ([325, 700, 2700, 3800], [0, -16, -35, -40]),
            Self::Aa => ([730, 1090, 2440, 3400], [0, -4, -27, -32]),
            Self::Ae => ([660, 1720, 2410, 3400], [0, -11, -21, -30]),
            Self::Ah => ([640, 1190, 2390, 3400], [0, -9, -26, -32]),
            Self::Ao => ([570, 840, 2410, 3400], [0, -7, -34, -38]),
            Self::Eh => ([530, 1840, 2480, 3400], [0, -15, -22, -30]),
            Self::Er => ([490, 1350, 1690, 3400], [0, -10, -15, -36]),
            Self::Ih => ([390, 1990, 2550, 3400], [0, -20, -24, -30]),
            Self::Iy => ([270, 2290, 3010, 3600], [0, -20, -24, -28]),
            Self::Uh => ([440, 1020, 2240, 3400], [0, -11, -33, -38]),
            Self::Uw => ([300, 870, 2240, 3400], [0, -16, -40, -42]),
            Self::B => ([200, 1100, 2150, 3300], [0, -14, -24, -32]),
            Self::D => ([200, 1600, 2600, 3900], [0, -14, -14, -14]),
            Self::F => ([340, 1100, 2080, 6500], [0, -8, -8, -6]),
            Self::G => ([200, 1990, 2850, 3300], [0, -8, -14, -20]),
            Self::J => ([260, 1800, 2820, 3700], [0, -12, -5, -8]),
            Self::K => ([300, 1990, 2850, 3300], [0, -2, -8, -14]),
            Self::L => ([310, 1050, 2880, 3300], [0, -12, -24, -30]),
            Self::M => ([270, 1270, 2130, 3300], [0, -22, -28, -38]),
            Self::N => ([270, 1340, 2470, 3300], [0, -24, -22, -32]),
            Self::P => ([400, 1100, 2150, 3300], [0, -6, -14, -22]),
            Self::R => ([310, 1060, 1380, 3300], [0, -8, -12, -38]),
            Self::S => ([6000, 4500, 2530, 320], [0, -5, -20, -20]),
            Self::T => ([4000, 2600, 1600, 400], [0, -6, -10, -6]),
            Self::V => ([220, 1100, 2080, 6500], [0, -16, -18, -16]),
            Self::Z => ([240, 1390, 4500, 6000], [0, -22, -10, -5]),
        }
    }
}
