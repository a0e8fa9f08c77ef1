//! Steady pictures of the whole window, no larger than is needed to search them.

use super::super::{ProbeError, Prober};
use crate::devices::keys::Button;
use crate::vision::colour::Rgb;
use crate::vision::{Frame, Rect};
use std::time::Duration;

/// Taller windows are searched at a fraction of their size.
const TALLEST: u32 = 800;

#[derive(Clone)]
pub(super) struct Still(pub Frame);

impl Still {
    pub(super) fn at(&self, x: u32, y: u32) -> Rgb {
        let [red, green, blue, _] = self.0.get_pixel(x, y).0;
        Rgb([red, green, blue])
    }

    /// How far a pixel is from the same one in the most alike of `others`.
    pub(super) fn difference<'a>(
        &self,
        x: u32,
        y: u32,
        others: impl IntoIterator<Item = &'a Self>,
    ) -> u8 {
        let own = self.at(x, y);
        others.into_iter().map(|other| gap(own, other.at(x, y))).min().unwrap_or(0)
    }
}

/// In the channel that differs most.
pub(super) fn gap(Rgb(a): Rgb, Rgb(b): Rgb) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

pub(super) struct Camera<'a, 'g> {
    pub prober: &'a mut Prober<'g>,
    /// The window's size.
    pub size: [u32; 2],
    /// A frame of each still, at full size.
    pub kept: Vec<Frame>,
    pub now: Duration,
    step: u32,
}

impl<'a, 'g> Camera<'a, 'g> {
    pub(super) fn new(prober: &'a mut Prober<'g>) -> Result<Self, ProbeError> {
        let (now, frame) = prober.next_frame()?;
        let size = [frame.width(), frame.height()];
        Ok(Self { prober, size, kept: Vec::new(), now, step: size[1].div_ceil(TALLEST) })
    }

    fn frame(&mut self) -> Result<Frame, ProbeError> {
        let frame;
        (self.now, frame) = self.prober.next_frame()?;
        Some(frame)
            .filter(|frame| [frame.width(), frame.height()] == self.size)
            .ok_or(ProbeError::Resized)
    }

    fn reduced(&self, frame: Frame) -> Still {
        let (step, [width, height]) = (self.step, self.size);
        if step == 1 {
            return Still(frame);
        }
        Still(Frame::from_fn(width / step, height / step, |x, y| {
            *frame.get_pixel(x * step, y * step)
        }))
    }

    pub(super) fn enlarged(&self, Rect { x, y, w, h }: Rect) -> Rect {
        Rect::new(x * self.step, y * self.step, w * self.step, h * self.step)
    }

    /// The next frame, noise and all.
    pub(super) fn single_frame(&mut self) -> Result<Still, ProbeError> {
        self.frame().map(|frame| self.reduced(frame))
    }

    /// The median of three frames, which has no glitch.
    pub(super) fn still(&mut self) -> Result<Still, ProbeError> {
        let (mut first, second, third) = (self.frame()?, self.frame()?, self.frame()?);
        for ((a, &b), &c) in first.iter_mut().zip(second.iter()).zip(third.iter()) {
            *a = (*a).min(b).max((*a).max(b).min(c));
        }
        self.kept.push(first.clone());
        Ok(self.reduced(first))
    }

    pub(super) fn wait(&mut self, time: Duration) -> Result<(), ProbeError> {
        self.frame()?;
        let end = self.now + time;
        while self.now < end {
            self.frame()?;
        }
        Ok(())
    }

    pub(super) fn tap(&mut self, button: Button, times: usize, hold: Duration) {
        (0..times).for_each(|_| self.prober.tap(button, hold));
    }
}
