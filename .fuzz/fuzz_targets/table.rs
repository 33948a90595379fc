//! The reader of table files, with its checksums bypassed. Seed it with `testdata/format-1`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    matebase::fuzz(bytes);
});
