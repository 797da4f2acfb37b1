"""Model defaults, tuned settings, sweep files and trainer presets."""
