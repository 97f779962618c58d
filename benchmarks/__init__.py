"""Measurements of speed and memory, and the soak. See docs/performance.md."""
