//! Started by a double click, the program opens the board.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::path::Path;

use crate::status::note;

/// A browser keeps the drill records by address, so the port is `serve`'s own whenever that is free.
const PORTS: Range<u16> = 9000..9010;

/// What to run instead, if these are the arguments of a double click.
///
/// A click gives a terminal and no options, where a GUI gives pipes. On Windows, the bare name in a console looks no
/// different. macOS has a shell run the whole path.
pub fn arguments(given: &[OsString]) -> Option<Vec<OsString>> {
    let [name] = given else { return None };
    let may_be_click = cfg!(windows) || cfg!(target_os = "macos") && Path::new(name).is_absolute();
    if !may_be_click || !io::stdin().is_terminal() {
        return None;
    }
    note("the board opens in your browser; closing this window stops it");
    note("`matebase --help` lists what else there is");
    let is_free = |&port: &u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok();
    let (usual, port) = (PORTS.start, { PORTS }.find(is_free).unwrap_or(0));
    if port != usual {
        note(format_args!(
            "port {usual} is taken, perhaps by another Matebase; the records that you have made there stay there"
        ));
    }
    let listen = format!("--listen=127.0.0.1:{port}");
    let serve = ["serve", "--open", &listen].map(OsString::from);
    Some([given, &serve].concat())
}
