//! Doctests the manual's page on services.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/services.md")]
struct Services;
