//! Chooses the vector instructions at run time.

/// Like `fearless_simd::dispatch`, but with no copy for SSE4.2, which would add a third to the time to compile.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $work:expr) => {{
        use fearless_simd::{Level, Simd};
        match $level {
            Level::Avx512($simd) => $simd.vectorize(
                #[inline(always)]
                || $work,
            ),
            Level::Avx2($simd) => $simd.vectorize(
                #[inline(always)]
                || $work,
            ),
            older => {
                let $simd = older.as_sse2().expect("every x86-64 processor has SSE2");
                $simd.vectorize(
                    #[inline(always)]
                    || $work,
                )
            }
        }
    }};
}

#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch;
