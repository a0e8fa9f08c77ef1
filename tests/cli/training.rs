//! `puyo tune` and `puyo train`: their outputs, and resuming them.
