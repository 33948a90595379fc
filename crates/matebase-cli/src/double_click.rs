//! Started by a double click, the program opens the board.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use anyhow::Context;

use crate::status::note;

/// A browser keeps the drill records by address, so the port is `serve`'s own unless another program has that.
const PORTS: Range<u16> = 9000..9010;
/// The board's page has this title within its first `PAGE_START` bytes, headers included.
const TITLE: &str = "<title>Matebase</title>";
const PAGE_START: u64 = 4096;
const REPLY_WITHIN: Duration = Duration::from_secs(3);

/// Where a double click finds its board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BoardPort {
    /// Another Matebase serves the board on this port.
    Running(u16),
    /// The board is to be served on this port.
    New(u16),
}

/// The board to open, if these are the arguments of a double click.
///
/// A click gives a terminal and no options, where a GUI gives pipes. On Windows, the bare name in a console looks no
/// different. macOS has a shell run the whole path.
pub fn board(given: &[OsString]) -> Option<BoardPort> {
    let [name] = given else { return None };
    let may_be_click = cfg!(windows) || cfg!(target_os = "macos") && Path::new(name).is_absolute();
    if !may_be_click || !io::stdin().is_terminal() {
        return None;
    }
    let board = { PORTS }.find_map(board_on).unwrap_or(BoardPort::New(0));
    let (BoardPort::Running(port) | BoardPort::New(port)) = board;
    let usual = PORTS.start;
    if port != usual {
        note(format_args!(
            "another program has port {usual}, so the records that your browser keeps for {} will not show; they are not lost",
            address(usual)
        ));
    }
    Some(board)
}

/// The arguments that serve a new board and open it.
pub fn serving(given: &[OsString], port: u16) -> Vec<OsString> {
    note("the board opens in your browser; closing this window stops it");
    note("`matebase --help` lists what else there is");
    let listen = format!("--listen=127.0.0.1:{port}");
    let serve = ["serve", "--open", &listen].map(OsString::from);
    [given, &serve].concat()
}

/// Opens a board that is running.
pub fn open_running(port: u16) -> anyhow::Result<()> {
    let address = address(port);
    note(format_args!("Matebase is running already, at {address}"));
    open::that(&address).context("no browser could be opened")
}

fn address(port: u16) -> String {
    format!("http://127.0.0.1:{port}/")
}

/// The board that this port has, or could have. `None` if another program has the port.
fn board_on(port: u16) -> Option<BoardPort> {
    if TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok() {
        return Some(BoardPort::New(port));
    }
    let is_ours = page_start(port).is_ok_and(|page| String::from_utf8_lossy(&page).contains(TITLE));
    is_ours.then_some(BoardPort::Running(port))
}

fn page_start(port: u16) -> io::Result<Vec<u8>> {
    let mut stream = TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, port).into(), REPLY_WITHIN)?;
    stream.set_read_timeout(Some(REPLY_WITHIN))?;
    stream.write_all(b"GET / HTTP/1.0\r\nHost: localhost\r\n\r\n")?;
    let mut start = Vec::new();
    stream.take(PAGE_START).read_to_end(&mut start)?;
    Ok(start)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};

    use super::*;

    #[test]
    fn a_running_board_is_told_from_another_program() {
        for (page, is_ours) in [
            (include_str!("../web/index.html"), true),
            ("<title>Another</title>", false),
        ] {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
            let port = listener.local_addr().unwrap().port();
            let server = std::thread::spawn(move || {
                let (mut client, _) = listener.accept().unwrap();
                let mut request = BufReader::new(&client).lines();
                request.find(|line| line.as_ref().unwrap().is_empty());
                // The client may leave before the page has ended.
                let _ = write!(client, "HTTP/1.0 200 OK\r\n\r\n{page}");
            });
            assert_eq!(board_on(port), is_ours.then_some(BoardPort::Running(port)));
            server.join().unwrap();
        }
    }
}
