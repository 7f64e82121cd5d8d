"""The studies: arrays and frames in, frames out."""
