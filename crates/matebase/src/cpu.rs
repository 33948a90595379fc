//! What the hot loops may use of the processor: its vector instructions, and its threads.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use fearless_simd::{Level, Simd};
use parking_lot::Mutex;
use rayon::prelude::*;

/// Work is only ever shared out through this, so nothing that takes one starts a thread.
#[derive(Clone, Copy)]
pub(crate) struct Cpu {
    pub level: Level,
    /// With more than one thread, the caller is on a rayon pool of that size. With one, all runs on the calling thread.
    pub threads: usize,
}

impl Cpu {
    pub fn calling_thread(level: Level) -> Cpu {
        Cpu { level, threads: 1 }
    }

    pub fn for_each<T: Send>(self, items: Vec<T>, work: impl Fn(T) + Sync) {
        if self.threads == 1 || items.len() <= 1 {
            return items.into_iter().for_each(work);
        }
        let items = Vec::from_iter(items.into_iter().map(|item| Mutex::new(Some(item))));
        self.share_out(items.len(), &|number| {
            if let Some(item) = items[number].lock().take() {
                work(item);
            }
        });
    }

    /// The results, in the order of the items.
    pub fn map<T: Send, R: Send>(self, items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
        let places = items.into_iter().zip(&mut results).collect();
        self.for_each(places, |(item, result)| *result = Some(work(item)));
        results.into_iter().flatten().collect()
    }

    /// Does work on each item. After an error no further item is begun. On one thread it collects nothing.
    pub fn try_for_each<T: Send, E: Send>(
        self,
        mut items: impl Iterator<Item = T>,
        work: impl Fn(T) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        match self.threads {
            1 => items.try_for_each(work),
            _ => self.try_map(items.collect(), work).map(drop),
        }
    }

    /// As [`Cpu::map`], but after an error no further item is begun.
    pub fn try_map<T: Send, R: Send, E: Send>(
        self,
        items: Vec<T>,
        work: impl Fn(T) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        let failed = AtomicBool::new(false);
        let unless_failed = |item: T| {
            let attempt = || work(item).inspect_err(|_| failed.store(true, Relaxed));
            (!failed.load(Relaxed)).then(attempt)
        };
        self.map(items, unless_failed)
            .into_iter()
            .flatten()
            .collect()
    }

    /// Each thread takes runs of neighbours, which share what is in its cache. The runs shrink, so that all end together.
    ///
    /// Not generic, so that rayon's plumbing is compiled once.
    fn share_out(self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        let run = |first: usize| first..first + (count - first).div_ceil(2 * self.threads);
        let after = |first: usize| (first < count).then(|| run(first).end);
        let next = AtomicUsize::new(0);
        let threads = (0..self.threads.min(count)).into_par_iter();
        threads.with_max_len(1).for_each(|_| {
            while let Ok(first) = next.fetch_update(Relaxed, Relaxed, after) {
                run(first).for_each(work);
            }
        });
    }
}

/// Asks for the cache line at which `item` starts, and does not wait for it.
#[inline(always)]
pub(crate) fn prefetch<S: Simd, T>(simd: S, item: &T) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn line(sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T1>(address);
            }
        );
        if let Some(sse2) = simd.level().as_sse2() {
            line(sse2, std::ptr::from_ref(item).cast());
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, item);
}

/// The instruction sets that the processor has, and that there are kernels for.
#[cfg(any(test, feature = "__inside"))]
pub(crate) fn levels() -> impl Iterator<Item = Level> {
    let levels = [Level::baseline(), Level::new()].into_iter();
    #[cfg(target_arch = "x86_64")]
    let levels = levels.chain(Level::new().as_avx2().map(Level::Avx2));
    levels
}

/// Keeps a kernel apart from its callers, each of which would else compile its own copy.
#[inline(never)]
pub(crate) fn kernel<S: Simd, R>(simd: S, work: impl FnOnce() -> R) -> R {
    simd.vectorize(work)
}

/// Like `fearless_simd::dispatch`, but with no copy for SSE4.2, which would add a third to the time to compile.
#[cfg(all(target_arch = "x86_64", not(feature = "__plain")))]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $work:expr) => {{
        use fearless_simd::Level;
        use $crate::cpu::kernel;
        match $level {
            Level::Avx512($simd) => kernel(
                $simd,
                #[inline(always)]
                || $work,
            ),
            Level::Avx2($simd) => kernel(
                $simd,
                #[inline(always)]
                || $work,
            ),
            older => {
                let $simd = older.as_sse2().expect("every x86-64 processor has SSE2");
                kernel(
                    $simd,
                    #[inline(always)]
                    || $work,
                )
            }
        }
    }};
}

#[cfg(feature = "__plain")]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $work:expr) => {{
        let _: fearless_simd::Level = $level;
        let $simd = fearless_simd::Fallback::new();
        $crate::cpu::kernel($simd, || $work)
    }};
}

#[cfg(any(target_arch = "x86_64", feature = "__plain"))]
pub(crate) use dispatch;
#[cfg(not(any(target_arch = "x86_64", feature = "__plain")))]
pub(crate) use fearless_simd::dispatch;
