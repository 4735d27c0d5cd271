"""The small library: each method as a plain function that passes its working through `note`."""
