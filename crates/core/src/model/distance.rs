//! How gain falls with distance: the models of OpenAL 1.1, and `AL_EXT_attenuation_table`.

use std::{fmt, sync::Arc};

use crate::{Error, Result, error::try_with_capacity, limits::MAX_TABLE, model::range::Range};

/// How gain falls with distance `d`, given a source's reference distance `r`, maximum distance
/// `m` and roll-off factor `k`. The clamped models first hold `d` between `r` and `m`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DistanceModel {
    /// Distance has no effect.
    None,
    /// `r / (r + k (d - r))`.
    Inverse,
    /// [`Inverse`](Self::Inverse), clamped.
    #[default]
    InverseClamped,
    /// `1 - k (d - r) / (m - r)`, and not below 0.
    Linear,
    /// [`Linear`](Self::Linear), clamped.
    LinearClamped,
    /// `(d / r)` to the power of `-k`.
    Exponent,
    /// [`Exponent`](Self::Exponent), clamped.
    ExponentClamped,
    /// A lookup in the context's [`AttenuationTable`].
    Table,
}

/// A roll-off curve of your own, as a list of gains. Clones share the gains.
///
/// The first entry applies up to a source's reference distance and the last from its maximum
/// distance on. In between the entries are evenly spaced, and are not blended. The roll-off factor
/// scales the index.
#[derive(Clone)]
pub struct AttenuationTable(Arc<Table>);

struct Table {
    gains: Vec<f32>,
    /// Whether no gain is above the one before.
    falls: bool,
}

impl AttenuationTable {
    /// Copies 1 to 1,048,576 gains, each finite and not negative.
    pub fn new(gains: &[f32]) -> Result<Self> {
        Self::check_size(gains.len())?;
        match gains.iter().position(|&gain| !Range::NOT_NEGATIVE.admits(gain)) {
            Some(index) => Err(Error::BadTableEntry { index, gain: gains[index] }),
            None => {
                let mut copy = try_with_capacity(gains.len())?;
                copy.extend_from_slice(gains);
                Ok(Self(Arc::new(Table { gains: copy, falls: gains.is_sorted_by(|a, b| a >= b) })))
            }
        }
    }

    /// Lets the C library refuse a size before it reads that many gains.
    #[doc(hidden)]
    pub fn check_size(size: usize) -> Result<()> {
        if (1..=MAX_TABLE).contains(&size) {
            return Ok(());
        }
        Err(Error::out_of_range("the table's size", size as f64, "from 1 to 1048576"))
    }

    /// The gains, nearest first.
    pub fn gains(&self) -> &[f32] {
        &self.0.gains
    }
}

impl PartialEq for AttenuationTable {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.gains() == other.gains()
    }
}

impl fmt::Debug for AttenuationTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AttenuationTable({} gains)", self.gains().len())
    }
}

/// A distance model with one source's figures.
#[derive(Clone, Copy)]
pub(crate) struct Curve<'a> {
    pub model: DistanceModel,
    pub table: Option<&'a AttenuationTable>,
    pub reference: f64,
    pub max: f64,
}

impl Curve<'_> {
    /// Whether the gain is sure never to rise from `distance` outwards.
    pub fn falls_beyond(&self, distance: f64) -> bool {
        use DistanceModel::*;
        match self.model {
            None | InverseClamped | ExponentClamped => true,
            Inverse | Exponent => distance >= self.reference,
            Linear | LinearClamped => self.max >= self.reference,
            Table => self.table.is_none_or(|table| table.0.falls),
        }
    }

    /// The gain at `distance`. Where a formula is undefined there is no attenuation.
    #[inline(always)]
    pub fn gain(&self, distance: f64, rolloff: f64) -> f64 {
        use DistanceModel::*;
        let Self { reference, max, .. } = *self;
        let distance = match self.model {
            None | Inverse | Linear | Exponent => distance,
            _ => distance.min(max).max(reference),
        };
        let beyond = rolloff * (distance - reference);
        match (self.model, self.table) {
            (Inverse | InverseClamped, _) if reference > 0.0 && reference + beyond > 0.0 => {
                reference / (reference + beyond)
            }
            (Linear | LinearClamped, _) if max != reference => {
                (1.0 - beyond / (max - reference)).max(0.0)
            }
            (Exponent | ExponentClamped, _) if reference > 0.0 && distance > 0.0 => {
                libm::pow(distance / reference, -rolloff).min(f32::MAX.into())
            }
            (Table, Some(table)) => {
                // Dividing last lets whole distances hit their own entry. The cast truncates.
                let last = table.gains().len() - 1;
                let entry =
                    if max > reference { beyond * last as f64 / (max - reference) } else { 0.0 };
                table.gains()[(entry as usize).min(last)].into()
            }
            _ => 1.0,
        }
    }
}
