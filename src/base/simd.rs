//! Which vector instructions the hot paths use, chosen once at run time.

use fearless_simd::Level;
use std::sync::LazyLock;

/// The best level that this processor has, unless `RENSAKU_SIMD` is `avx2` or `portable`.
/// Every level gives the same results.
#[inline]
pub(crate) fn level() -> Level {
    static CHOSEN: LazyLock<Level> =
        LazyLock::new(|| match std::env::var("RENSAKU_SIMD").as_deref() {
            Ok("portable") => Level::baseline(),
            Ok("avx2") => avx2().unwrap_or_else(Level::new),
            _ => Level::new(),
        });
    *CHOSEN
}

fn avx2() -> Option<Level> {
    #[cfg(target_arch = "x86_64")]
    return Level::new().as_avx2().map(Level::Avx2);
    #[cfg(not(target_arch = "x86_64"))]
    None
}

/// Every level that can run here, so that tests hold them all equal.
#[cfg(test)]
pub(crate) fn levels() -> Vec<Level> {
    [Some(Level::baseline()), avx2(), Some(Level::new())].into_iter().flatten().collect()
}
