//! Calling a system library that is loaded at run time, and may be missing.

/// Declares a struct with a pointer to each of some C functions, and a `get` that loads the library
/// once. It is never unloaded. The signatures must be those of the library's headers.
#[macro_export]
macro_rules! dynamic_library {
    (
        $visibility:vis struct $name:ident = $file:literal;
        $(fn $function:ident($($parameter:ty),*) $(-> $result:ty)?;)*
    ) => {
        $visibility struct $name {
            $(pub $function: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)*
        }

        impl $name {
            pub fn get() -> $crate::Result<&'static Self> {
                static LOADED: std::sync::OnceLock<Option<$name>> = std::sync::OnceLock::new();
                let file = $file;
                // SAFETY: the system's libraries are safe to load, each symbol gets the type that
                // its header declares, and the library outlives the pointers as it is never closed.
                let loaded = LOADED.get_or_init(|| unsafe {
                    let library = $crate::libloading::Library::new(file).ok()?;
                    let library = std::mem::ManuallyDrop::new(library);
                    Some(Self {
                        $($function: *library.get(stringify!($function).as_bytes()).ok()?,)*
                    })
                });
                loaded.as_ref().ok_or_else(|| concat!($file, " cannot be loaded").into())
            }
        }
    };
}
