//! Tells the four hazards apart. They have little hue and are the same in every skin, so they go by
//! their light and dark, and by their eyes.

use super::look::Look;
use crate::pad::Orb;
use std::ops::Range;

/// No hazard has this much chroma, and only a flashing or a very pale orb has less.
const DULL: f32 = 0.26;
/// A skull's bone is brighter than this.
const BONE: f32 = 0.72;
/// Its eyes have less than this share of the bone's brightness.
const HOLLOW: f32 = 0.55;
/// Its hues, as degrees from red. White bone takes on the floor's red when dimmed.
const PURPLE: Range<f32> = -130.0..5.0;
/// Poison's bone measures about 0.02 in lilac, and mortal poison's about 0.2. Between these it is unsure.
const LILAC: Range<f32> = 0.095..0.115;
/// Mortal poison has a web blacker than the first number, which counts for the second in lilac.
const WEB: (f32, f32) = (0.15, 0.04);
/// Most of a jammer or a bomb is darker than this.
pub(super) const DARK: f32 = 0.52;
/// A bomb measures about 0 in navy, and a jammer about 0.12. Between these it is unsure.
const NAVY: Range<f32> = 0.025..0.035;
/// A jammer's eyes are small, and a bomb's face and fuse are large. Blinded orbs have neither.
const JAMMER_GLOW: Range<f32> = 0.005..0.18;
const BOMB_GLOW: Range<f32> = 0.1..0.5;
/// The hues of a jammer's body and of a bomb's face.
const BLUE: Range<f32> = 180.0..250.0;
const ORANGE: Range<f32> = 5.0..65.0;
/// A darkened red orb is further below 0 than this in navy, and a darkened purple one further above in lilac.
const TINT: (f32, f32) = (-0.1, 0.2);

/// `None` if the orb is no hazard, and `Orb::Unknown` if it may be one but doesn't show which.
pub(super) fn hazard(look: &Look) -> Option<Orb> {
    if look.chroma > DULL {
        None
    } else if look.light > BONE
        && look.eye < HOLLOW * look.light
        && PURPLE.contains(&look.hue_from(0.0))
    {
        Some(skull(look))
    } else if look.middle > DARK {
        None
    } else if look.navy > NAVY.end && look.lilac.abs() < TINT.1 && JAMMER_GLOW.contains(&look.glow)
    {
        Some(Orb::Jammer)
    } else if (TINT.0..NAVY.start).contains(&look.navy)
        && BOMB_GLOW.contains(&look.glow)
        && ORANGE.contains(&look.hue)
    {
        Some(Orb::Bomb)
    } else {
        // A jammer whose eyes are blurred away must not pass for a blue orb.
        BLUE.contains(&look.hue).then_some(Orb::Unknown)
    }
}

fn skull(look: &Look) -> Orb {
    match look.lilac + if look.shadow < WEB.0 { WEB.1 } else { 0.0 } {
        lilac if lilac < LILAC.start => Orb::Poison,
        lilac if lilac > LILAC.end => Orb::Mortal,
        _ => Orb::Unknown,
    }
}
