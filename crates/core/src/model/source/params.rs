//! A source's properties: everything that can be set without regard to its play state.
//!
//! All that is here follows from the rows in `params/table.rs`.

mod choices;
mod table;
mod value;

use std::{f32::consts::FRAC_PI_6, sync::Arc};

use aloud_dsp::Resampler;
pub use choices::{AuxSend, Routing, Spatialize, Underrun};
pub use value::{PropertyType, PropertyValue};
use value::{Ranged, Unranged};

use crate::{
    AttenuationTable, BusId, DistanceModel, Filter, Result, limits::MAX_SENDS, model::range::Range,
};

/// Defines the two structs that hold the properties.
macro_rules! structs {
    (
        params { $($_tag:literal $variant:ident {
            $field:ident: $type:ty = $default:expr, $($_rest:tt)*
        })* }
        extras { $($_extra_tag:literal $_extra_variant:ident {
            $extra:ident: $extra_type:ty = $extra_default:expr, $($_extra_rest:tt)*
        })* }
    ) => {
        /// A source's properties. The `aloud` crate's `Source` documents each.
        #[doc(hidden)]
        #[derive(Clone, Debug, PartialEq)]
        pub struct Params {
            $(pub $field: $type,)*
            /// It refers to another object, so it is not a row of the table.
            pub bus: BusId,
            /// A bit for each property and send that was set in this update, which ends its tweens.
            pub(crate) overridden: u64,
            pub(crate) extras: Option<Arc<Extras>>,
        }

        /// The properties that most sources leave alone, kept apart so that those stay small.
        #[doc(hidden)]
        #[derive(Clone, Debug, PartialEq)]
        pub struct Extras {
            $(pub $extra: $extra_type,)*
            // These refer to other objects, so they are not rows of the table.
            pub table: Option<AttenuationTable>,
            pub sends: [Option<AuxSend>; MAX_SENDS],
        }

        static NO_EXTRAS: Extras =
            Extras { $($extra: $extra_default,)* table: None, sends: [None; MAX_SENDS] };

        impl Default for Params {
            fn default() -> Self {
                Self { $($field: $default,)* bus: BusId::MASTER, overridden: 0, extras: None }
            }
        }

        impl Params {
            $(#[inline(always)]
            pub fn $field(&self) -> $type {
                self.$field
            })*

            $(#[inline(always)]
            pub fn $extra(&self) -> $extra_type {
                self.extras().$extra
            })*

            /// Whether both share their extras, and have the same bits in each other property that
            /// is not `ignored`.
            #[inline(always)]
            pub fn is_same_except(&self, other: &Self, ignored: impl Fn(Property) -> bool) -> bool {
                std::ptr::eq(self.extras(), other.extras())
                    & (self.bus == other.bus)
                    $(& (ignored(Property::$variant)
                        || self.$field.to_value() == other.$field.to_value()))*
            }
        }
    };
}

/// Defines how the properties are addressed and set.
macro_rules! settings {
    (@place params $params:ident) => { $params };
    (@place extras $params:ident) => { $params.extras_mut() };
    (@is_extra params) => { false };
    (@is_extra extras) => { true };
    (@check $value:ident) => { $value.checked()? };
    (@check $value:ident $range:ident $what:literal) => { $value.within(Range::$range, $what)? };
    ($($section:ident { $($tag:literal $variant:ident {
        $field:ident: $type:ty = $_default:expr,
        $(al: $_token:ident,)?
        rust: $_setter:ident / $_getter:ident,
        $(range: $range:ident as $what:literal,)?
    })* })*) => {
        /// A change to [`Params`]. It owns nothing, which keeps it in a setter's registers.
        #[doc(hidden)]
        #[derive(Clone, Copy, Debug)]
        pub enum SourceSetting {
            $($($variant($type),)*)*
            Send(usize, Option<AuxSend>),
            Bus(BusId),
        }

        /// A row of the table, for code that treats all properties alike. Its number is its tag.
        #[doc(hidden)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Property {
            $($($variant = $tag,)*)*
        }

        impl Property {
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            pub fn with_tag(tag: i32) -> Option<Self> {
                Self::ALL.iter().copied().find(|&it| it as i32 == tag)
            }

            /// Whether `tags` has the bit of its tag.
            pub(crate) fn is_among(self, tags: u64) -> bool {
                tags & (1 << self as u32) != 0
            }

            /// Whether it is one of the [`Extras`].
            pub(crate) fn is_extra(self) -> bool {
                match self {
                    $($(Self::$variant => settings!(@is_extra $section),)*)*
                }
            }

            /// The name of its field.
            pub fn name(self) -> &'static str {
                match self {
                    $($(Self::$variant => stringify!($field),)*)*
                }
            }

            pub fn get(self, params: &Params) -> PropertyValue {
                match self {
                    $($(Self::$variant => params.$field().to_value(),)*)*
                }
            }

            /// The change to `value`, if that is of this property's type.
            pub fn setting(self, value: PropertyValue) -> Option<SourceSetting> {
                match self {
                    $($(Self::$variant => <$type>::from_value(value).map(SourceSetting::$variant),)*)*
                }
            }
        }

        impl Params {
            /// Checks a value and stores it. Inlined so that a caller's constant picks the arm.
            #[inline(always)]
            pub fn apply(&mut self, setting: SourceSetting) -> Result<()> {
                match setting {
                    $($(SourceSetting::$variant(value) => {
                        // Taking the value out of the check's result would pass it through memory.
                        settings!(@check value $($range $what)?);
                        settings!(@place $section self).$field = value;
                        self.overridden |= 1 << $tag;
                    })*)*
                    SourceSetting::Send(index, send) => {
                        send.map(|send| send.filter.checked()).transpose()?;
                        self.extras_mut().sends[index] = send;
                        self.overridden |= send_bit(index);
                    }
                    SourceSetting::Bus(bus) => self.bus = bus,
                }
                Ok(())
            }
        }
    };
}

crate::source_properties!(structs);
crate::source_properties!(settings);

const _: () = assert!(size_of::<SourceSetting>() <= 32, "every setter copies the largest setting");

/// A send's bit in `overridden`. They count down from the top, and the properties' tags up.
pub(super) const fn send_bit(index: usize) -> u64 {
    1 << (63 - index)
}

impl Params {
    /// The rarer properties.
    #[inline]
    pub fn extras(&self) -> &Extras {
        self.extras.as_deref().unwrap_or(&NO_EXTRAS)
    }

    pub fn set_table(&mut self, table: Option<AttenuationTable>) {
        self.extras_mut().table = table;
    }

    fn extras_mut(&mut self) -> &mut Extras {
        Arc::make_mut(self.extras.get_or_insert_with(|| Arc::new(NO_EXTRAS.clone())))
    }
}
