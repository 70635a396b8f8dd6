"""Games as SVG pictures."""
