//! A path that a command prints stays text.

#![cfg(unix)]

use crate::run_in;

#[test]
fn list_verify_and_export_spell_out_the_escape_codes_in_a_path() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("a\x1b[2J\u{9b}");
    let path = folder.to_str().unwrap();
    let assert_is_text = |arguments: &[&str]| {
        let ran = run_in(&folder, arguments, b"");
        let printed = ran.out + &ran.err;
        let is_text = printed.chars().all(|c| c == '\n' || !c.is_control());
        assert!(
            is_text && printed.contains(r"a\u001b[2J\u009b"),
            "{printed:?}"
        );
    };
    assert_is_text(&["list"]);
    assert_is_text(&["verify"]);
    assert_is_text(&["export", "--syzygy", path, "KBvK"]);
    for damaged in ["KRvK.mtb", "KBvK.rtbw"] {
        std::fs::write(folder.join(damaged), "damaged").unwrap();
    }
    assert_is_text(&["list"]);
    assert_is_text(&["verify"]);
    assert_is_text(&["export", "--syzygy", path, "KBvK"]);
}
