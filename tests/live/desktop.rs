//! An X server with a window manager, and programs on it that end with the test.

use serde_json::Value;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::time::{Duration, Instant};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt, CreateWindowAux, ImageFormat, PropMode, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

/// Polls until there is an answer. The limit is there only to end a test that has hung.
#[track_caller]
pub fn wait_for<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = poll() {
            return answer;
        }
        assert!(start.elapsed() < Duration::from_secs(240), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The whole lines of a file that may still be growing.
fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map_while(|line| serde_json::from_str(line).ok()).collect()
}

pub struct Program {
    child: Child,
    /// Its output is in this file, and its errors beside it.
    output: PathBuf,
}

impl Program {
    #[track_caller]
    pub fn finish(&mut self, expected: i32) -> Vec<Value> {
        let status = wait_for("a program to end", || self.child.try_wait().unwrap());
        assert_eq!(status.code(), Some(expected), "{}", self.errors());
        json_lines(&fs::read_to_string(&self.output).unwrap())
    }

    pub fn errors(&self) -> String {
        fs::read_to_string(self.output.with_extension("err")).unwrap()
    }

    /// Writes to its stdin. The pipe closes when the result is dropped.
    pub fn feed(&mut self, bytes: &[u8]) -> ChildStdin {
        let mut pipe = self.child.stdin.take().unwrap();
        pipe.write_all(bytes).unwrap();
        pipe
    }

    /// Types on its terminal, once that shows `prompt`.
    pub fn answer(&mut self, prompt: &str, typed: &str) {
        wait_for(prompt, || {
            let ended = self.child.try_wait().unwrap();
            let shown = fs::read_to_string(&self.output).unwrap();
            assert_eq!(ended, None, "{shown}");
            shown.contains(prompt).then_some(())
        });
        self.child.stdin.as_ref().unwrap().write_all(typed.as_bytes()).unwrap();
    }

    pub fn signal(mut self, name: &str) {
        self.send_signal(name);
        wait_for("a program to end", || self.child.try_wait().unwrap());
    }

    pub fn send_signal(&self, name: &str) {
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -{name} {}", self.child.id()))
            .status()
            .unwrap();
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}

pub struct Desktop {
    servers: Vec<Program>,
    display: String,
    home: tempfile::TempDir,
}

impl Desktop {
    pub fn new() -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -screen 0 1280x900x24 -noreset -nolisten tcp".split(' '));
        let mut child = xvfb
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb is needed; run scripts/test");
        let number = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let servers = vec![Program { child, output: PathBuf::new() }];
        let mut desktop =
            Self { servers, display: format!(":{number}"), home: tempfile::tempdir().unwrap() };
        desktop.servers.push(desktop.start("openbox", "--startup touch\tready"));
        wait_for("openbox", || desktop.home.path().join("ready").exists().then_some(()));
        desktop
    }

    fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(line.split_terminator(' '))
            .current_dir(self.home.path())
            .env("DISPLAY", &self.display);
        command
            .env("HOME", self.home.path())
            .env_remove("XDG_CONFIG_HOME")
            .env_remove("XDG_DATA_HOME");
        // As on a Wayland desktop, where games run under XWayland.
        command
            .env("XDG_SESSION_TYPE", "wayland")
            .env("SDL_VIDEODRIVER", "x11")
            .env("SDL_AUDIODRIVER", "dummy");
        command
    }

    pub fn start(&self, program: &str, line: &str) -> Program {
        self.spawn(self.command(program, line).stdin(Stdio::null()))
    }

    /// rensaku with a pipe on its stdin, for `Program::feed`.
    pub fn on_pipe(&self, line: &str) -> Program {
        self.spawn(self.command(env!("CARGO_BIN_EXE_rensaku"), line).stdin(Stdio::piped()))
    }

    /// rensaku with no arguments and no terminal. The browser only writes its address to `opened`.
    pub fn double_click(&self) -> Program {
        fs::write(self.path("xdg-open"), "#!/bin/sh\necho \"$1\" >opened\n").unwrap();
        fs::set_permissions(self.path("xdg-open"), fs::Permissions::from_mode(0o755)).unwrap();
        let mut command = self.command(env!("CARGO_BIN_EXE_rensaku"), "");
        self.spawn(command.env("PATH", self.home.path()).stdin(Stdio::null()))
    }

    /// rensaku on a terminal of its own.
    pub fn at_terminal(&self, line: &str) -> Program {
        self.at_terminal_with("", line)
    }

    /// `variables` are set for rensaku alone, as in `A=1 B=2`.
    pub fn at_terminal_with(&self, variables: &str, line: &str) -> Program {
        let mut script = self.command("script", "--quiet --return /dev/null --command");
        script.arg(format!("{variables} exec \"$RENSAKU\" {line}")).env("SHELL", "/bin/sh");
        self.spawn(script.env("RENSAKU", env!("CARGO_BIN_EXE_rensaku")).stdin(Stdio::piped()))
    }

    fn spawn(&self, command: &mut Command) -> Program {
        let (out, output) = tempfile::Builder::new()
            .suffix(".out")
            .tempfile_in(self.home.path())
            .unwrap()
            .keep()
            .unwrap();
        let errors = File::create(output.with_extension("err")).unwrap();
        let child = command.stdout(out).stderr(errors).spawn();
        let program = command.get_program().display();
        Program {
            child: child.unwrap_or_else(|_| panic!("{program} is needed; run scripts/test")),
            output,
        }
    }

    pub fn rensaku(&self, line: &str) -> Program {
        self.start(env!("CARGO_BIN_EXE_rensaku"), line)
    }

    pub fn practice(&self, flags: &str) -> Program {
        let game = self.rensaku(&format!("practice {flags}"));
        wait_for("the game to start", || game.errors().contains("Seed").then_some(()));
        game
    }

    /// Amoebax, with the first pair of its training mode in sight.
    pub fn amoebax(&self) -> Program {
        let game = self.start("/usr/games/amoebax", "-w --disable-sound");
        let window = self.window("Amoebax").parse().unwrap();
        let (connection, _) = x11rb::connect(Some(&self.display)).unwrap();
        // The field is paler than the menu and than any piece.
        let shows_field = |x, y| {
            let pixel = connection.get_image(ImageFormat::Z_PIXMAP, window, x, y, 1, 1, 0xff_ffff);
            pixel.unwrap().reply().is_ok_and(|pixel| pixel.data[..3].iter().all(|&it| it > 100))
        };
        // The menu takes no keys until it has faded in. Return does nothing in the game.
        wait_for("Amoebax's field", || {
            self.xdotool("keydown Return sleep 0.1 keyup Return");
            shows_field(290, 550).then_some(())
        });
        wait_for("Amoebax's first pair", || (!shows_field(410, 95)).then_some(()));
        game
    }

    pub fn xdotool(&self, line: &str) -> Option<String> {
        let output =
            self.command("xdotool", line).output().expect("xdotool is needed; run scripts/test");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    }

    /// Waits for a window to have the focus, and returns its id.
    pub fn window(&self, title: &str) -> String {
        wait_for(title, || {
            self.xdotool("getactivewindow getwindowname").filter(|name| name == title)
        });
        self.xdotool("getactivewindow").unwrap()
    }

    /// A new window is black until its program has drawn the first frame.
    pub fn wait_until_drawn(&self, title: &str) {
        let window = self.window(title).parse().unwrap();
        let (connection, _) = x11rb::connect(Some(&self.display)).unwrap();
        wait_for("the first frame", || {
            let corner =
                connection.get_image(ImageFormat::Z_PIXMAP, window, 0, 0, 100, 100, 0xff_ffff);
            corner.unwrap().reply().ok()?.data.into_iter().find(|&level| level != 0)
        });
    }

    /// It stays open for as long as the connection does.
    pub fn black_window(&self, title: &str) -> impl Connection {
        let (connection, screen) = x11rb::connect(Some(&self.display)).unwrap();
        let (window, root) =
            (connection.generate_id().unwrap(), connection.setup().roots[screen].root);
        let black = CreateWindowAux::new().background_pixel(0);
        connection
            .create_window(0, window, root, 0, 0, 200, 200, 0, WindowClass::INPUT_OUTPUT, 0, &black)
            .unwrap();
        connection
            .change_property8(
                PropMode::REPLACE,
                window,
                AtomEnum::WM_NAME,
                AtomEnum::STRING,
                title.as_bytes(),
            )
            .unwrap();
        connection.map_window(window).unwrap().check().unwrap();
        self.window(title);
        connection
    }

    /// A window's x,y,w,h on the desktop.
    pub fn region(&self, window: &str) -> [u32; 4] {
        let (connection, _) = x11rb::connect(Some(&self.display)).unwrap();
        let size = connection.get_geometry(window.parse().unwrap()).unwrap().reply().unwrap();
        let place = connection
            .translate_coordinates(window.parse().unwrap(), size.root, 0, 0)
            .unwrap()
            .reply()
            .unwrap();
        [place.dst_x as u32, place.dst_y as u32, size.width.into(), size.height.into()]
    }

    pub fn display(&self) -> &str {
        &self.display
    }

    pub fn keys_down(&self) -> u32 {
        let (connection, _) = x11rb::connect(Some(&self.display)).unwrap();
        connection
            .query_keymap()
            .unwrap()
            .reply()
            .unwrap()
            .keys
            .iter()
            .map(|keys| keys.count_ones())
            .sum()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.home.path().join(name)).unwrap_or_default()
    }

    pub fn lines(&self, name: &str) -> Vec<Value> {
        json_lines(&self.read(name))
    }
}

/// Asked to end, Xvfb removes its socket.
impl Drop for Desktop {
    fn drop(&mut self) {
        self.servers.drain(..).rev().for_each(|server| server.signal("TERM"));
    }
}
