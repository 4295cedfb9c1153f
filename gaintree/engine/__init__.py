"""Growing and applying trees: arrays in, arrays out."""
