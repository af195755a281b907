//! Enums whose variants have the names that files use.

#[macro_export]
macro_rules! named_choices {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $text:literal)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
        pub enum $name { $(#[serde(rename = $text)] $variant,)* }

        // Not every enum needs every one of these.
        #[allow(dead_code)]
        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];
            pub const NAMES: &[&str] = &[$($text,)*];

            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|choice| $crate::base::words::is_spelling_of(name, choice.name()))
            }

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let name = <String as serde::Deserialize>::deserialize(deserializer)?;
                Self::named(&name).ok_or_else(|| serde::de::Error::unknown_variant(&name, Self::NAMES))
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str(self.name())
            }
        }
    };
}
