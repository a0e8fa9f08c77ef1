//! Watches a window or a monitor through the desktop's screen-cast portal, which is the only way to
//! see Wayland's own windows. The desktop asks the user what to share, and PipeWire brings the frames.

use super::pixels::{self, Bgrx};
use crate::devices::{Cause, DeviceError, Obstacle, Wanted};
use crate::vision::Frame;
use ashpd::desktop::PersistMode;
use ashpd::desktop::screencast::{CursorMode, Screencast};
use pipewire::spa::param::ParamType;
use pipewire::spa::param::format::{FormatProperties, MediaSubtype, MediaType};
use pipewire::spa::param::video::{VideoFormat, VideoInfoRaw};
use pipewire::spa::pod::serialize::PodSerializer;
use pipewire::spa::pod::{self, Pod};
use pipewire::spa::utils::{Direction, SpaTypes};
use pipewire::stream::{Stream, StreamFlags, StreamRc, StreamState};
use std::os::fd::OwnedFd;
use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

/// The name that stands for the portal where a capture card is named.
pub(super) const DEVICE: &str = "screen-cast";
/// How long a capture waits for the user's choice before it says what it is waiting for.
const ASKING: Duration = Duration::from_millis(300);

/// One cast serves the whole process, so that the user is asked once.
static CAST: Mutex<Cast> = Mutex::new(Cast { bytes: Vec::new(), stride: 0, size: None, end: None });
static CHANGED: Condvar = Condvar::new();

/// The newest picture. The desktop sends one only when something changes.
struct Cast {
    bytes: Vec<u8>,
    stride: usize,
    size: Option<[u32; 2]>,
    /// Why no more pictures will come.
    end: Option<String>,
}

fn cast() -> MutexGuard<'static, Cast> {
    CAST.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn capture(wanted: Wanted, frame: &mut Frame) -> Result<(), DeviceError> {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        std::thread::spawn(|| {
            let end = run().err().map_or("the sharing ended".into(), |cause| cause.to_string());
            cast().end = Some(end);
            CHANGED.notify_all();
        });
    });
    let waited =
        CHANGED.wait_timeout_while(cast(), ASKING, |it| it.size.is_none() && it.end.is_none());
    let (cast, _) = waited.unwrap_or_else(PoisonError::into_inner);
    if let Some(end) = &cast.end {
        return Err(DeviceError::ScreenCastEnded(end.clone()));
    }
    let size = cast.size.ok_or(Obstacle::NotShared)?;
    pixels::set_size(frame, size);
    let picture = Bgrx { bytes: &cast.bytes, stride: cast.stride, origin: [0; 2] };
    Ok(picture.copy(&wanted(size), frame).ok_or(Obstacle::OffScreen)?)
}

/// Asks the user, and then takes pictures until the sharing ends.
fn run() -> Result<(), Cause> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (remote, node) = runtime.block_on(ask())?;
    receive(remote, node)
}

/// Returns the connection to PipeWire, and the node there that has the pictures.
async fn ask() -> Result<(OwnedFd, u32), Cause> {
    let portal = Screencast::new().await?;
    let (session, kinds) = (portal.create_session().await?, portal.available_source_types().await?);
    let (pointer, several) = (CursorMode::Hidden, false);
    portal.select_sources(&session, pointer, kinds, several, None, PersistMode::DoNot).await?;
    let chosen = portal.start(&session, None).await?.response()?;
    let node = chosen.streams().first().ok_or("nothing was chosen")?.pipe_wire_node_id();
    Ok((portal.open_pipe_wire_remote(&session).await?, node))
}

fn receive(remote: OwnedFd, node: u32) -> Result<(), Cause> {
    pipewire::init();
    let main_loop = pipewire::main_loop::MainLoopRc::new(None)?;
    let core = pipewire::context::ContextRc::new(&main_loop, None)?.connect_fd_rc(remote, None)?;
    let properties = pipewire::properties::properties! {
        *pipewire::keys::MEDIA_TYPE => "Video",
        *pipewire::keys::MEDIA_CATEGORY => "Capture",
        *pipewire::keys::MEDIA_ROLE => "Screen",
        // Otherwise PipeWire would go on with any other source, such as a camera, when this one ends.
        "node.dont-reconnect" => "true",
    };
    let (stream, ending) = (StreamRc::new(core, "rensaku", properties)?, main_loop.clone());
    let _listener = stream
        .add_local_listener_with_user_data(VideoInfoRaw::new())
        .state_changed(move |_, _, _, state| {
            if matches!(state, StreamState::Error(_) | StreamState::Unconnected) {
                ending.quit();
            }
        })
        .param_changed(|_, format, kind, value| {
            if let Some(value) = value.filter(|_| kind == ParamType::Format.as_raw()) {
                let _ = format.parse(value);
            }
        })
        .process(|stream, format| {
            keep_newest(stream, format);
        })
        .register()?;
    let formats = formats()?;
    let formats = Pod::from_bytes(&formats).ok_or("PipeWire takes no list of formats")?;
    let flags = StreamFlags::AUTOCONNECT | StreamFlags::MAP_BUFFERS;
    stream.connect(Direction::Input, Some(node), flags, &mut [formats])?;
    main_loop.run();
    Ok(())
}

fn formats() -> Result<Vec<u8>, Cause> {
    let formats = pod::object!(
        SpaTypes::ObjectParamFormat,
        ParamType::EnumFormat,
        pod::property!(FormatProperties::MediaType, Id, MediaType::Video),
        pod::property!(FormatProperties::MediaSubtype, Id, MediaSubtype::Raw),
        // The first is the default, and the rest are the choices.
        pod::property!(
            FormatProperties::VideoFormat,
            Choice,
            Enum,
            Id,
            VideoFormat::BGRx,
            VideoFormat::BGRx,
            VideoFormat::BGRA,
            VideoFormat::RGBx,
            VideoFormat::RGBA,
        ),
    );
    let bytes = std::io::Cursor::new(Vec::new());
    Ok(PodSerializer::serialize(bytes, &pod::Value::Object(formats))?.0.into_inner())
}

/// `None` if no picture came, as when only the pointer moved.
fn keep_newest(stream: &Stream, format: &VideoInfoRaw) -> Option<()> {
    let mut buffer = stream.dequeue_buffer()?;
    let data = buffer.datas_mut().first_mut()?;
    let (start, length) = (data.chunk().offset() as usize, data.chunk().size() as usize);
    let stride = usize::try_from(data.chunk().stride()).ok()?;
    let bytes = data.data()?.get(start..start + length).filter(|bytes| !bytes.is_empty())?;
    let mut cast = cast();
    bytes.clone_into(&mut cast.bytes);
    if [VideoFormat::RGBx, VideoFormat::RGBA].contains(&format.format()) {
        cast.bytes.as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| pixel.swap(0, 2));
    }
    (cast.stride, cast.size) = (stride, Some([format.size().width, format.size().height]));
    CHANGED.notify_all();
    Some(())
}
