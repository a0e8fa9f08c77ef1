//! One lasting session of Windows Graphics Capture, which sees a window even when it is covered or
//! drawn by the graphics card. Frames stay on that card, and only the parts that are read leave it.

use crate::desktop::pixels::Bgrx;
use crate::vision::{Frame, Rect};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};
use windows::Foundation::Metadata::ApiInformation;
use windows::Foundation::TypedEventHandler;
use windows::Graphics::Capture::*;
use windows::Graphics::DirectX::Direct3D11::IDirect3DDevice;
use windows::Graphics::DirectX::DirectXPixelFormat;
use windows::Graphics::SizeInt32;
use windows::Win32::Foundation::{E_NOTIMPL, E_POINTER, HMODULE, HWND};
use windows::Win32::Graphics::Direct3D::D3D_DRIVER_TYPE_HARDWARE;
use windows::Win32::Graphics::Direct3D11::*;
use windows::Win32::Graphics::Dxgi::Common::{DXGI_FORMAT_B8G8R8A8_UNORM, DXGI_SAMPLE_DESC};
use windows::Win32::Graphics::Dxgi::IDXGIDevice;
use windows::Win32::System::WinRT::Direct3D11::{
    CreateDirect3D11DeviceFromDXGIDevice, IDirect3DDxgiInterfaceAccess,
};
use windows::Win32::System::WinRT::Graphics::Capture::IGraphicsCaptureItemInterop;
use windows::core::{AgileReference, IInspectable, Interface, Result, factory, h};

const FORMAT: DirectXPixelFormat = DirectXPixelFormat::B8G8R8A8UIntNormalized;
/// One holds the newest frame while Windows fills the other.
const BUFFERS: i32 = 2;
/// How long the first frame is waited for, after the start or a change of size.
const FIRST_FRAME: Duration = Duration::from_millis(300);

/// Windows sends a frame only when the window changes, so the newest is kept.
#[derive(Default)]
struct Newest {
    frame: Mutex<Option<Direct3D11CaptureFrame>>,
    arrived: Condvar,
}

impl Newest {
    fn set(&self, frame: Option<Direct3D11CaptureFrame>) {
        let mut kept = self.frame.lock().unwrap_or_else(PoisonError::into_inner);
        let before = std::mem::replace(&mut *kept, frame);
        drop(kept);
        self.arrived.notify_all();
        drop(before.map(|frame| frame.Close()));
    }
}

pub(super) struct Session {
    device: ID3D11Device,
    context: ID3D11DeviceContext,
    /// The same device, as the pool takes it.
    pool_device: AgileReference<IDirect3DDevice>,
    pool: Direct3D11CaptureFramePool,
    pool_size: SizeInt32,
    session: GraphicsCaptureSession,
    newest: Arc<Newest>,
    first_frame_by: Instant,
    /// A texture that the processor can read, and its size.
    readable: Option<(ID3D11Texture2D, [u32; 2])>,
}

/// Whether Windows draws a yellow border round a window during a session, as it did before 11.
pub(super) fn shows_border() -> bool {
    let session = h!("Windows.Graphics.Capture.GraphicsCaptureSession");
    ApiInformation::IsPropertyPresent(session, h!("IsBorderRequired")) != Ok(true)
}

fn new_device() -> Result<(ID3D11Device, ID3D11DeviceContext)> {
    let (mut device, mut context) = (None, None);
    // SAFETY: It writes only to those two locals.
    unsafe {
        D3D11CreateDevice(
            None,
            D3D_DRIVER_TYPE_HARDWARE,
            HMODULE::default(),
            D3D11_CREATE_DEVICE_BGRA_SUPPORT,
            None,
            D3D11_SDK_VERSION,
            Some(&mut device),
            None,
            Some(&mut context),
        )?;
    }
    let (device, context) = device.zip(context).ok_or(E_POINTER)?;
    // SAFETY: It takes no pointer. The pool uses the device from threads of its own.
    let _ = unsafe { context.cast::<ID3D11Multithread>()?.SetMultithreadProtected(true) };
    Ok((device, context))
}

impl Session {
    pub(super) fn start(window: HWND) -> Result<Self> {
        if !GraphicsCaptureSession::IsSupported()? {
            return Err(E_NOTIMPL.into());
        }
        let interop = factory::<GraphicsCaptureItem, IGraphicsCaptureItemInterop>()?;
        // SAFETY: It takes only a handle.
        let item: GraphicsCaptureItem = unsafe { interop.CreateForWindow(window) }?;
        let (device, context) = new_device()?;
        // SAFETY: It takes only a live device.
        let wrapped =
            unsafe { CreateDirect3D11DeviceFromDXGIDevice(&device.cast::<IDXGIDevice>()?) };
        let (wrapped, pool_size) = (wrapped?.cast::<IDirect3DDevice>()?, item.Size()?);
        let pool =
            Direct3D11CaptureFramePool::CreateFreeThreaded(&wrapped, FORMAT, BUFFERS, pool_size)?;
        let newest = Arc::<Newest>::default();
        let kept = newest.clone();
        pool.FrameArrived(&TypedEventHandler::<Direct3D11CaptureFramePool, IInspectable>::new(
            move |pool, _| pool.ok()?.TryGetNextFrame().map(|frame| kept.set(Some(frame))),
        ))?;
        let session = pool.CreateCaptureSession(&item)?;
        // An older Windows lacks these settings, and captures all the same.
        drop(session.SetIsCursorCaptureEnabled(false));
        let access =
            GraphicsCaptureAccess::RequestAccessAsync(GraphicsCaptureAccessKind::Borderless);
        drop(access.and_then(|asked| asked.join()));
        drop(session.SetIsBorderRequired(false));
        session.StartCapture()?;
        Ok(Self {
            device,
            context,
            pool_device: AgileReference::new(&wrapped)?,
            pool,
            pool_size,
            session,
            newest,
            first_frame_by: Instant::now() + FIRST_FRAME,
            readable: None,
        })
    }

    /// Copies `rects` of the window's contents, which start `inset` from the corner of its outline.
    /// Returns whether there was a picture that holds them.
    pub(super) fn copy(
        &mut self,
        inset: [u32; 2],
        rects: &[Rect],
        frame: &mut Frame,
    ) -> Result<bool> {
        let readable = self.readable(frame.dimensions().into())?;
        let wait = self.first_frame_by.saturating_duration_since(Instant::now());
        let newest = self.newest.frame.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.newest.arrived.wait_timeout_while(newest, wait, |it| it.is_none());
        let (newest, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let Some(picture) = newest.as_ref() else { return Ok(false) };
        let size = picture.ContentSize()?;
        if size != self.pool_size {
            drop(newest);
            return self.resize(size).map(|()| false);
        }
        let inside = |rect: &Rect| Rect { x: rect.x + inset[0], y: rect.y + inset[1], ..*rect };
        if !rects.iter().all(|rect| inside(rect).fits([size.Width as u32, size.Height as u32])) {
            return Ok(false);
        }
        let surface: IDirect3DDxgiInterfaceAccess = picture.Surface()?.cast()?;
        // SAFETY: Both textures are alive and hold each rectangle. While the readable one is mapped,
        // it has `RowPitch` bytes for each line but the last, which may lack its padding.
        unsafe {
            let texture: ID3D11Texture2D = surface.GetInterface()?;
            for rect in rects {
                let from = inside(rect);
                let (left, top, right, bottom) = (from.x, from.y, from.right(), from.bottom());
                let from = D3D11_BOX { left, top, right, bottom, front: 0, back: 1 };
                let Rect { x, y, .. } = *rect;
                self.context.CopySubresourceRegion(&readable, 0, x, y, 0, &texture, 0, Some(&from));
            }
            drop(newest);
            let mut mapped = D3D11_MAPPED_SUBRESOURCE::default();
            self.context.Map(&readable, 0, D3D11_MAP_READ, 0, Some(&mut mapped))?;
            let stride = mapped.RowPitch as usize;
            let length = stride * (frame.height() as usize - 1) + 4 * frame.width() as usize;
            let bytes = std::slice::from_raw_parts(mapped.pData.cast(), length);
            let copied = Bgrx { bytes, stride, origin: [0; 2] }.copy(rects, frame);
            self.context.Unmap(&readable, 0);
            Ok(copied.is_some())
        }
    }

    fn resize(&mut self, size: SizeInt32) -> Result<()> {
        self.newest.set(None);
        (self.pool_size, self.first_frame_by) = (size, Instant::now() + FIRST_FRAME);
        self.pool.Recreate(&self.pool_device.resolve()?, FORMAT, BUFFERS, size)
    }

    fn readable(&mut self, size: [u32; 2]) -> Result<ID3D11Texture2D> {
        let mut texture = self.readable.take().filter(|kept| kept.1 == size).map(|kept| kept.0);
        if texture.is_none() {
            let description = D3D11_TEXTURE2D_DESC {
                Width: size[0],
                Height: size[1],
                MipLevels: 1,
                ArraySize: 1,
                Format: DXGI_FORMAT_B8G8R8A8_UNORM,
                SampleDesc: DXGI_SAMPLE_DESC { Count: 1, Quality: 0 },
                Usage: D3D11_USAGE_STAGING,
                CPUAccessFlags: D3D11_CPU_ACCESS_READ.0 as u32,
                ..D3D11_TEXTURE2D_DESC::default()
            };
            // SAFETY: The pointers are to locals.
            unsafe { self.device.CreateTexture2D(&description, None, Some(&mut texture)) }?;
        }
        Ok(self.readable.insert((texture.ok_or(E_POINTER)?, size)).0.clone())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        drop(self.session.Close());
        drop(self.pool.Close());
    }
}
